-- Turns a command or a Lua call into one message to the host.
local aide = require("aide")
local capture = require("aide.capture")
local config = require("aide.config")
local host = require("aide.host")

local M = {}

---@param name string
---@return aide.Spec?
local function named(name)
  for _, spec in pairs(aide.specs) do
    if "AI" .. spec.name == name then
      return spec
    end
  end
end

---Sends a message, unless the configuration could send its text to the wrong place.
---@param input table
---@return boolean sent
function M.send(input)
  config.get()
  if config.unsafe and (input.op == "send" or input.op == "refine" or (aide.specs[input.op] or {}).args) then
    config.report()
    return false
  end
  host.send(input)
  return true
end

---@param label string
---@param input table
function M.ask_and_send(label, input)
  vim.ui.input({ prompt = label .. ": " }, function(text)
    if text and text:find("%S") then
      input.text = text
      M.send(input)
    end
  end)
end

---@param spec aide.Spec
---@param call aide.Call
---@param range? aide.Range
local function run(spec, call, range)
  if not spec.lua_only then
    local input = capture.input(spec.op, range, spec.reads)
    input.text, input.bang, input.provider, input.model = call.text, call.bang, call.provider, call.model
    input.options = call
    if spec.ask and not (call.text or ""):find("%S") then
      M.ask_and_send(spec.ask, input)
    else
      M.send(input)
    end
  end
  -- Windows open while the host works.
  if spec.first then
    require("aide.rpc").resolve(spec.first)(call)
  end
end

---@param event vim.api.keyset.create_user_command.command_args
function M.typed(event)
  run(assert(named(event.name)), { text = event.args, bang = event.bang }, capture.given(event, aide.typed))
end

---@param op string
---@param call? aide.Call|string
function M.call(op, call)
  vim.validate("call", call, { "table", "string" }, true)
  call = type(call) == "table" and call or { text = call }
  for _, name in ipairs({ "text", "provider", "model" }) do
    vim.validate(name, call[name], "string", true)
  end
  local spec = aide.specs[op]
  run(
    spec,
    call,
    spec.range and (call.range and capture.lines(call.range[1], call.range[2]) or capture.visual()) or nil
  )
end

---Sends an operation of one of aide's own keys.
---@param op string
---@param fields? table
---@return boolean sent
function M.key(op, fields)
  return M.send(vim.tbl_extend("force", capture.input(op), fields or {}))
end

---@param lead string
---@param line string
---@return string[]
function M.complete(lead, line)
  local parsed, command = pcall(vim.api.nvim_parse_cmd, line:match("AI%w*") or "", {})
  local spec = parsed and named(command.cmd)
  local input = capture.input(spec and spec.op or "ask")
  input.text = lead
  return vim.tbl_filter(function(word)
    return vim.startswith(word, lead)
  end, host.request("complete", input) or {})
end

return M
