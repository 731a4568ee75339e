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
  input.voice = package.loaded["aide.voice"] and require("aide.voice").kept
  host.send(input)
  return true
end

---@param label string
---@param input table
---@param after? function runs once the text is sent
function M.ask_and_send(label, input, after)
  local notify = require("aide.notify")
  local card = host.request("complete", capture.input("hints"))
  notify.toast(card and table.concat(card, "\n"), 0)
  vim.cmd.redraw()
  local completion = "customlist,v:lua.require'aide.complete'.prompt"
  local floats = input.op == "quick" and (config.get().quick or {}).input ~= "native" and vim.fn.getcmdwintype() == ""
  local ask = floats and require("aide.quick").input or vim.ui.input
  ask({ prompt = label .. ": ", completion = completion }, function(text)
    notify.toast()
    if text and text:find("%S") then
      input.text = text
      if M.send(input) and after then
        after()
      end
    end
  end)
end

---@param spec aide.Spec
---@param input table
---@param call aide.Call
local function submit(spec, input, call)
  -- Windows open while the host works.
  local function open()
    return spec.first and require("aide.rpc").resolve(spec.first)(call)
  end
  if spec.ask and not (call.text or ""):find("%S") then
    return M.ask_and_send(spec.ask, input, open)
  end
  if not spec.lua_only then
    M.send(input)
  end
  open()
end

---What :AIMenu captured, for the action that is then chosen.
---@type table?
local offered

---@param spec aide.Spec
---@param call aide.Call
---@param range? aide.Range
local function run(spec, call, range)
  local input = spec.lua_only and {} or capture.input(spec.op, range, spec.reads)
  input.text, input.bang, input.provider, input.model = call.text, call.bang, call.provider, call.model
  input.options = call
  offered = spec.op == "menu" and input or offered
  submit(spec, input, call)
end

---@param choice { op: string }
function M.chosen(choice)
  local input = vim.tbl_extend("force", offered, choice)
  vim.schedule(function() -- Neovim's own prompt waits for its answer
    submit(aide.specs[choice.op], input, {})
  end)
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
  return require("aide.complete").words(spec and spec.op or "ask", lead)
end

return M
