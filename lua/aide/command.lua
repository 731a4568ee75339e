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

---The calls of one `:global` or `:cdo` so far.
---@type { spec: aide.Spec, input: table, places: table[] }?
local gathered
---@type function
local flush

---Sends a message, unless the configuration could send its text to the wrong place.
---@param input table
---@return boolean sent
function M.send(input)
  flush()
  config.get()
  if config.unsafe and (input.op == "send" or input.op == "refine" or (aide.specs[input.op] or {}).args) then
    config.report()
    return false
  end
  input.voice = package.loaded["aide.voice"] and require("aide.voice").kept
  local spec = aide.specs[input.op] or { calls = input.op == "send" or input.op == "refine" }
  input.counted = spec.calls and (not spec.first or (input.text or "") ~= "")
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
      vim.fn.histadd("input", text)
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
  if package.loaded["aide.notify"] then -- what it says is about an earlier command
    require("aide.notify").toast()
  end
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

function flush()
  local calls = gathered
  gathered = nil
  if calls then
    calls.input.places = #calls.places > 1 and calls.places or nil
    submit(calls.spec, calls.input, { text = calls.input.text })
  end
end

---Keeps a call until the command line that gave it has ended, since the same may follow at other places.
---@param spec aide.Spec
---@param call aide.Call
---@param range? aide.Range
local function gather(spec, call, range)
  if gathered and (gathered.spec ~= spec or not vim.deep_equal(gathered.input.options, call)) then
    flush()
  end
  if not gathered then
    local input = capture.input(spec.op, range, true)
    input.text, input.bang, input.options = call.text, call.bang, call
    gathered = { spec = spec, input = input, places = {} }
    vim.schedule(flush)
  end
  local buffer = require("aide.buffer").snapshot(vim.api.nvim_get_current_buf())
  local row = range and range.start or vim.fn.line(".") - 1
  table.insert(gathered.places, { path = buffer.path, buf = buffer.buf, row = row, stop = range and range.stop })
end

---@param event vim.api.keyset.create_user_command.command_args
function M.typed(event)
  local spec, range = assert(named(event.name)), capture.given(event, aide.typed)
  local before = aide.typed and aide.typed:match("^(.-)AI")
  local looped = before and (before:find("^[^%a]*[gv]%a*%p") or before:find("do!?%s"))
  if spec.gathers and (looped or not range and not (before and before:find("^[%s:]*$"))) then
    gather(spec, { text = event.args, bang = event.bang }, range)
  else
    run(spec, { text = event.args, bang = event.bang }, range)
  end
  if spec.op == "edit" or spec.op == "edit_all" then
    vim.fn.histadd("input", event.args)
  end
end

local FIELDS =
  { "text", "provider", "model", "bang", "range", "source", "target", "context_lines", "learner_level", "word" }

---@param op string
---@param call? aide.Call|string
function M.call(op, call)
  vim.validate("call", call, { "table", "string" }, true)
  call = type(call) == "table" and call or { text = call }
  for name in pairs(call) do
    if not vim.list_contains(FIELDS, name) then
      error(("aide: %s() has no field %s; there are: %s"):format(op, name, table.concat(FIELDS, ", ")), 0)
    end
  end
  for _, name in ipairs({ "text", "provider", "model" }) do
    vim.validate(name, call[name], "string", true)
  end
  vim.validate("range", call.range, function(range)
    return type(range) == "table" and type(range[1]) == "number" and type(range[2]) == "number"
  end, true, "a first and a last line")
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
