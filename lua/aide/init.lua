-- The public API. This file, the manifest and config.lua are all that start-up reads.

---@class aide.Spec
---@field name string
---@field op string
---@field help string
---@field bang? boolean
---@field range? boolean
---@field args? string
---@field ask? string
---@field complete? boolean
---@field calls? boolean
---@field reads? boolean
---@field gathers? boolean
---@field first? string
---@field follows? string
---@field lua_only? boolean

---@class aide.Call
---@field text? string
---@field provider? string
---@field model? string
---@field bang? boolean
---@field range? [integer, integer] the first and last line

-- Its loops run once, and compiling them costs more than running them.
if jit then
  jit.off(true, true)
end

local M = {}

M.root = debug.getinfo(1, "S").source:match("^@(.*)/lua/aide/init%.lua$")
M.manifest = assert(loadfile(M.root .. "/rplugin/manifest.lua"))()

---@type table<string, aide.Spec>
M.specs = {}
for _, spec in ipairs(M.manifest.commands) do
  M.specs[spec.op] = spec
end

---The command line being run, which alone tells `:'<,'>` from the same lines given by number.
---@type string?
M.typed = nil

---@param event vim.api.keyset.create_user_command.command_args
local function run(event)
  require("aide.command").typed(event)
end

---@param lead string
---@param line string
---@return string[]
local function complete(lead, line)
  return require("aide.command").complete(lead, line)
end

local NOREMAP = { noremap = true }

---Makes a command and its `<Plug>` mapping.
---@param spec aide.Spec
function M.bind(spec)
  vim.api.nvim_create_user_command("AI" .. spec.name, run, {
    desc = spec.help,
    bang = spec.bang,
    range = spec.range,
    -- A prompt stays one argument, which a plugin manager's stub then hands over unsplit.
    nargs = spec.args and (spec.range and "?" or "*"),
    bar = not spec.args,
    complete = spec.complete and complete or nil,
  })
  local plug = "<Plug>(aide-" .. spec.op:gsub("_", "-") .. ")"
  vim.api.nvim_set_keymap("", plug, "<Cmd>lua require'aide.command'.call'" .. spec.op .. "'<CR>", NOREMAP)
  for _, mode in ipairs(spec.op == "edit" and { "n", "x" } or {}) do
    vim.api.nvim_set_keymap(mode, plug, "v:lua.require'aide.operator'.begin()", { noremap = true, expr = true })
  end
end

---Binds the manifest's commands. It starts nothing.
function M.load()
  for _, spec in ipairs(M.manifest.commands) do
    M.bind(spec)
  end
  vim.api.nvim_create_autocmd("CmdlineLeave", {
    pattern = ":",
    callback = function()
      M.typed = vim.fn.getcmdline()
      vim.schedule(function()
        M.typed = nil
      end)
    end,
  })
  if vim.g.aide ~= nil and not package.loaded["aide.config"] then
    M.setup()
  end
end

---Checks and takes the options, laid over `vim.g.aide`. See `:help aide-options`.
---@param options? table
function M.setup(options)
  local config = require("aide.config")
  config.take(options)
  if config.options.commands or package.loaded["aide.custom"] then
    require("aide.custom").bind(config.options.commands or {})
  end
  if config.options.keymaps then
    require("aide.preset").install()
  end
  if package.loaded["aide.host"] then
    require("aide.voice").forget()
    require("aide.host").configure()
  end
end

---@return { provider: string?, model: string?, running: integer, pending: integer, cost: number }
function M.status()
  return require("aide.state").status()
end

---@param op? string
---@return string? provider
---@return string? model
function M.get_model(op)
  return require("aide.state").model(op)
end

---@param provider string
---@param model? string
function M.set_model(provider, model)
  require("aide.state").expect(provider, model)
  require("aide.command").call("model", { provider = provider, model = model })
end

---@return aide.Language
function M.get_language()
  return require("aide.voice").language()
end

---@param settings aide.Language those to change
function M.set_language(settings)
  require("aide.command").call("language", settings)
  require("aide.voice").expect(settings)
end

---@return table
function M.tools()
  return require("aide.tools")
end

-- Each command is a function too.
return setmetatable(M, {
  ---@param op string
  ---@return (fun(call?: aide.Call|string))?
  __index = function(_, op)
    return M.specs[op] and function(call)
      require("aide.command").call(op, call)
    end
  end,
})
