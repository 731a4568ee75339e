-- Runs before the init file of every Neovim under test, and reports to the embedding harness.
local EMBEDDER = 1

vim.opt.runtimepath:prepend(vim.fn.escape(vim.env.CHECKOUT, ","))
vim.opt.shortmess:append("I")
vim.g.loaded_python3_provider = 0 -- Neovim would run each Python on PATH at the first Python file

local harness = {}
_G.harness = harness
_G.URL = vim.env.URL

---@param kind string
---@param text string
---@param data? table
local function record(kind, text, data)
  vim.rpcnotify(EMBEDDER, "record", kind, text, vim.json.encode(data and next(data) and data or vim.empty_dict()))
end

vim.api.nvim_create_autocmd("User", {
  pattern = "Aide*",
  callback = function(event)
    record("event", event.match, event.data)
  end,
})

harness.notify = vim.notify
vim.notify = function(message, level)
  record("notification", message, { level = level or vim.log.levels.INFO })
end

local answers, questions = {}, {}

local function deliver()
  if #answers > 0 and #questions > 0 then
    table.remove(questions, 1)(table.remove(answers, 1))
  end
end

---@param text string
---@param reply fun(answer: string|false)
local function ask(text, reply)
  record("question", text)
  table.insert(questions, reply)
  vim.schedule(deliver)
end

vim.ui.input = function(opts, confirm)
  opts = opts or {}
  ask((opts.prompt or "") .. (opts.default or ""), function(answer)
    confirm(answer or nil)
  end)
end

vim.ui.select = function(items, opts, choose)
  local labels = vim.tbl_map(opts.format_item or tostring, items)
  ask((opts.prompt or "") .. "\n" .. table.concat(labels, "\n"), function(answer)
    if not answer then
      return choose(nil, nil)
    end
    local index = vim.fn.index(labels, answer) + 1
    for i, label in ipairs(labels) do
      if index == 0 and label:find(answer, 1, true) then
        index = i
      end
    end
    assert(index > 0, ("no choice contains %q"):format(answer))
    choose(items[index], index)
  end)
end

---@param answer string|false false cancels
function harness.answer(answer)
  table.insert(answers, answer)
  deliver()
end

---Marks this point in the stream of notifications, and gives the message history.
---@param id integer
---@return string
function harness.sync(id)
  vim.rpcnotify(EMBEDDER, "synced", id)
  return vim.api.nvim_exec2("messages", { output = true }).output
end

---@param name string "%", a buffer's name, or its path from the working directory
---@return string? text with a newline after each line
function harness.text(name)
  for _, buffer in ipairs(name == "%" and { 0 } or vim.api.nvim_list_bufs()) do
    local path = vim.api.nvim_buf_get_name(buffer)
    if
      vim.api.nvim_buf_is_loaded(buffer) and (name == "%" or path == name or path == vim.fn.fnamemodify(name, ":p"))
    then
      return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), "\n") .. "\n"
    end
  end
end

---Calls setup() with each table merged over the default config.
---@param ... table
function harness.setup(...)
  local model = {
    type = "openai_compat",
    base_url = vim.env.URL .. "/v1",
    model = "m",
    api_key = "canary-key",
    context_window = 200000,
  }
  require("aide").setup(vim.tbl_deep_extend("force", {}, { default = "m", providers = { m = model } }, ...))
end
