-- Opens the chat, the answer float and the split of :AIShow.
local api = vim.api
local buffers = require("aide.conversation").buffers
local config = require("aide.config")
local frame = require("aide.frame")
local input = require("aide.input")
local keys = require("aide.keys")
local layout = require("aide.layout")
local pane = require("aide.pane")

local M = {}

local HINT = { { "input", "ask" }, { "yank", "yank" }, { "propose", "propose" }, { "close", "close" } }
local INPUT_HINT = { { "send", "send" }, { "stop", "stop" }, { "reset", "new" } }
local ANSWER_HINT = { HINT[1], { "jump", "jump" }, { "to_chat", "chat" }, unpack(HINT, 2) }

---@param name string
---@param place table an aide.Placement, less what follows from the options
---@return integer win
---@return boolean opened
local function show(name, place)
  local ours = pane.get(name).dressed -- a restored session leaves bare windows
  local buf, input_buf = buffers(name)
  local win = frame.find(name)
  if ours and win and frame.find(name .. "-input") and frame.floating(win) == (place.float ~= nil) then
    return win, false
  end
  local hint = name == "answer" and ANSWER_HINT or HINT
  place.input_height, place.hint = place.input_height or config.view().chat.input_height, keys.hint("chat", hint)
  place.input_hint = keys.hint("input", INPUT_HINT)
  local fits, opened = pcall(layout.open, name, buf, input_buf, place)
  if not fits then -- there is no room for a split
    place.float = place.float or config.view().chat.popup
    opened = layout.open(name, buf, input_buf, place)
  end
  return opened, true
end

---@param place table
---@param call? aide.Call
local function open_chat(place, call)
  if vim.fn.getcmdwintype() ~= "" then
    return require("aide.notify").warn("close the command-line window to see the chat")
  end
  local win, opened = show("chat", place)
  local in_chat = require("aide.buffer").conversation(0) == "chat"
  if opened or not in_chat and (call and call.text or "") == "" then
    vim.cmd.stopinsert()
    api.nvim_set_current_win(win)
  end
  if (call and call.text or "") ~= "" then
    pane.to_end(win)
  end
end

---@param call? aide.Call
function M.split(call)
  open_chat({ split = config.view().chat }, call)
end

---@param call? aide.Call
function M.popup(call)
  open_chat({ float = config.view().chat.popup }, call)
end

---Opens the chat, unless it is open in either form.
function M.reveal()
  return pane.get("chat").dressed and frame.find("chat") or M.split()
end

---@param floating boolean
---@param open function
---@return function
local function toggle(floating, open)
  return function()
    local win = frame.find("chat")
    if win and frame.find("chat-input") and frame.floating(win) == floating then
      layout.close("chat")
    else
      open()
    end
  end
end

M.toggle_split, M.toggle_popup = toggle(false, M.split), toggle(true, M.popup)

---Opens the answer float. It takes focus only from a user who has done nothing since asking.
---@param asked { buf: integer, tick: integer, cursor: { row: integer } }
function M.answer(asked)
  local idle = api.nvim_get_mode().mode:find("^nt?$") ~= nil
    and api.nvim_get_current_buf() == asked.buf
    and api.nvim_buf_get_changedtick(0) == asked.tick
    and vim.fn.line(".") == asked.cursor.row + 1
  local win = show("answer", { float = config.view().answer, input_height = 1, aside = not idle })
  if idle then
    api.nvim_set_current_win(win)
  end
end

---Opens the split of :AIShow, and leaves the cursor where it is.
function M.preview()
  if vim.fn.getcmdwintype() == "" then
    pane.to_end(frame.find("show") or layout.open_alone("show", (buffers("show")), config.view().show))
  end
end

function M.toggle_preview()
  if frame.find("show") then
    layout.close("show")
  else
    M.preview()
  end
end

---Goes from an answer to the chat that it was moved into.
---@param from { name: string }
function M.take_over(from)
  layout.close(from.name)
  M.reveal()
end

local marked_row = -1

---Notes the row of the chat on which a command is given.
function M.mark()
  marked_row = require("aide.buffer").pane(0) == "chat" and vim.fn.line(".") - 1 or -1
end

---@return integer row negative when the command was given elsewhere
function M.marked()
  return marked_row
end

---Puts an earlier message in the input, and the cursor with it.
---@param message { name: string, text: string }
function M.revise(message)
  M.reveal()
  M.restore(message)
  local win = frame.find("chat-input")
  if win then
    api.nvim_set_current_win(win)
  end
end

---@param message { name: string, text: string }
function M.restore(message)
  input.restore(select(2, buffers(message.name)), message.text)
end

return M
