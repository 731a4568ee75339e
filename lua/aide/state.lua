-- What the host last said of itself, and its events.
local M = {}

---@type table
M.last = { running = 0, pending = 0, cost = 0, taken = 0 }

---How many requests this host has been sent. They count as running before it answers.
M.sent = 0

---The operation of each request under way, by id.
---@type table<integer, string>
local running = {}

---@param op? string
---@return string? provider
---@return string? model
function M.model(op)
  local options = require("aide.config").get()
  local providers, defaults = options.providers or {}, options.op_defaults or {}
  local own = defaults[op] or defaults[(require("aide").specs[op] or {}).follows]
  local aliases = vim.tbl_keys(providers)
  table.sort(aliases)
  local served = vim.tbl_filter(function(name) -- the host takes an agent only where there is nothing else
    return not vim.list_contains(require("aide").manifest.names.program, providers[name].type or name)
  end, aliases)
  local alias = own or M.last.provider or options.default or served[1] or aliases[1]
  local provider = providers[alias] or {}
  local first = (provider.models or {})[1]
  return alias, not own and M.last.model or provider.model or type(first) == "table" and first.id or first
end

---@return table
function M.status()
  local provider, model = M.model()
  local under_way = M.last.running + M.sent - M.last.taken
  return { provider = provider, model = model, running = under_way, pending = M.last.pending, cost = M.last.cost }
end

---Takes a choice for granted until the host answers.
---@param provider? string
---@param model? string
function M.expect(provider, model)
  M.last.provider, M.last.model = provider, model
end

---@param status table
function M.update(status)
  if (status.pending > 0) ~= (M.last.pending > 0) then
    -- While something waits, a file that is opened or renamed may have hunks to show.
    local group = vim.api.nvim_create_augroup("aide.waiting", {})
    if status.pending > 0 then
      vim.api.nvim_create_autocmd({ "BufWinEnter", "BufReadPost", "BufFilePost", "BufWritePost" }, {
        group = group,
        callback = function(event)
          return vim.bo[event.buf].buftype == "" and M.redraw(event.buf) or nil
        end,
      })
    end
  end
  M.last = status
end

---Asks for a buffer's hunks to be drawn anew.
---@param buf integer
function M.redraw(buf)
  require("aide.host").notify("command", { op = "redraw", buffer = { buf = buf } })
end

---@param event { name: string, data: table }
function M.event(event)
  if event.name:find("^AideRequest") then
    running[event.data.id] = event.name == "AideRequestStarted" and event.data.op or nil
  end
  vim.api.nvim_exec_autocmds("User", { pattern = event.name, data = event.data, modeline = false })
end

---Ends what a dead host had under way. The next one takes up its chat and its changes.
---@param why string
function M.lost(why)
  M.last.running, M.last.pending, M.last.taken, M.sent = 0, 0, 0, 0
  for _, view in ipairs({ "aide.progress", "aide.review", "aide.panel", "aide.tools", "aide.quick" }) do
    if package.loaded[view] then
      package.loaded[view].clear()
    end
  end
  for id, op in pairs(running) do
    M.event({ name = "AideRequestFinished", data = { id = id, op = op, status = "error", error = why } })
  end
end

return M
