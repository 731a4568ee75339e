-- Runs the host's calls in order, at a time when the editor may be changed.
local host = require("aide.host")

local M = {}

---@type { name: string, data: any, id?: integer, async?: boolean }[]
local queue = {}
local head, scheduled = 1, false
---@type table<integer, function|true>
local running = {}

---Longer than this, and the rest waits until the user's keys have had their turn.
local SLICE_NS = 4e6

---@param name string such as "buffer.read"
---@return function
function M.resolve(name)
  local module, field = name:match("^(%w+)%.([%w_]+)$")
  return require("aide." .. module)[field]
end

---Drops the nulls that Go's empty lists arrive as.
---@param data any
---@return any
local function clean(data)
  if data == vim.NIL then
    return nil
  end
  if type(data) == "table" and type(data[1]) ~= "string" then
    for key, value in pairs(data) do
      data[key] = clean(value)
    end
  end
  return data
end

---@param failure any
---@return string
local function plain(failure)
  return (tostring(failure):gsub("\nstack traceback.*", ""):gsub("^[^\n]*%.lua:%d+: ", ""):gsub("^Vim[^:]*:", ""))
end

---@param id integer
---@param failure? any
---@param result? any
local function reply(id, failure, result)
  if running[id] then
    running[id] = nil
    host.notify("reply", id, failure and plain(failure) or "", result == nil and vim.NIL or result)
  end
end

---@param call { name: string, data: any, id?: integer, async?: boolean }
local function run(call)
  local id, data = call.id, clean(call.data)
  if not id then
    local ok, failure = pcall(M.resolve(call.name), data)
    return ok or require("aide.notify").error(call.name .. " failed: " .. tostring(failure))
  end
  running[id] = true
  local emit = vim.schedule_wrap(function(value)
    return running[id] and host.notify("emit", id, value)
  end)
  local done = vim.schedule_wrap(function(failure, result)
    reply(id, failure, result)
  end)
  local ok, result = pcall(M.resolve(call.name), data, emit, done)
  if not ok then
    reply(id, result)
  elseif not call.async then
    reply(id, nil, result)
  elseif running[id] and vim.is_callable(result) then
    running[id] = result
  end
end

local function drain()
  if vim.fn.getcmdwintype() ~= "" then -- no window may change while it is open
    vim.api.nvim_create_autocmd("CmdwinLeave", { once = true, callback = vim.schedule_wrap(drain) })
    return
  end
  local deadline = vim.uv.hrtime() + SLICE_NS
  while queue[head] do
    if vim.uv.hrtime() > deadline then
      vim.defer_fn(drain, 0)
      return
    end
    head = head + 1
    pcall(run, queue[head - 1])
  end
  queue, head, scheduled = {}, 1, false
end

---@param name string
---@param data any
---@param id? integer where the host waits for the result
---@param async? boolean
function M.receive(name, data, id, async)
  table.insert(queue, { name = name, data = data, id = id, async = async })
  if not scheduled then
    scheduled = true
    vim.schedule(drain)
  end
end

---@param id integer
function M.cancel(id)
  local cancel = running[id]
  running[id] = nil
  if cancel and cancel ~= true then
    pcall(cancel)
  end
end

---Forgets a host that is gone.
function M.reset()
  queue, head = {}, 1
  vim.tbl_map(M.cancel, vim.tbl_keys(running))
end

return M
