-- The tools from Lua: `require("aide").tools()`.
local M = {}

---@type table<integer, fun(err?: string, result?: string)>
local callbacks = {}
local last = 0

---@return string[] names
function M.list()
  return require("aide.host").request("complete", { op = "tool" }) or {}
end

---Opens the list of :AITools.
function M.show()
  require("aide.command").call("tools")
end

---Runs a tool as a model would: an edit waits for review, and a command for approval.
---@param name string
---@param args? table
---@param callback? fun(err?: string, result?: string)
function M.run(name, args, callback)
  vim.validate("name", name, "string")
  vim.validate("args", args, "table", true)
  vim.validate("callback", callback, "function", true)
  last = last + 1
  callbacks[last] = callback
  local text = name .. " " .. (next(args or {}) and vim.json.encode(args) or "{}")
  if not require("aide.command").key("tool", { text = text, options = { callback = last } }) then
    M.finish({ callback = last, failure = "the configuration is wrong" })
  end
end

---@param answer { callback: integer, failure?: string, result?: string }
function M.finish(answer)
  local callback = callbacks[answer.callback]
  callbacks[answer.callback] = nil
  if callback then
    callback(answer.failure, answer.result)
  end
end

---Ends the calls that a dead host had under way.
function M.clear()
  for id in pairs(callbacks) do
    M.finish({ callback = id, failure = "the host ended" })
  end
end

---Runs one of the user's own tools for the host.
---@param call { handle: integer, arguments: string }
---@param done fun(failure?: string, result?: string)
function M.custom(call, _, done)
  local function finish(failure, result)
    done(failure, type(result) == "string" and result or result ~= nil and vim.json.encode(result) or nil)
  end
  local args = vim.json.decode(call.arguments, { luanil = { object = true } })
  local result = require("aide.config").call({ handle = call.handle, args = { args, finish } })
  if vim.list_contains({ "string", "table", "number", "boolean" }, type(result)) then
    finish(nil, result)
  end
end

return M
