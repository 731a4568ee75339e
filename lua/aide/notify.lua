-- Messages, which never raise a hit-enter prompt.
local api = vim.api

local M = {}

---@type integer?
local toast_window
local toasts = 0

---Moves a toast to the top whenever it would hide the line of the cursor.
---@param win integer
local function dodge_cursor(win)
  local function dodge()
    if not api.nvim_win_is_valid(win) then
      return true
    end
    local top, left =
      vim.o.lines - vim.o.cmdheight - 3 - api.nvim_win_get_height(win), vim.o.columns - api.nvim_win_get_width(win)
    local row, col = unpack(api.nvim_win_get_position(0))
    if row + vim.fn.winline() >= top and col + api.nvim_win_get_width(0) > left then
      api.nvim_win_set_config(win, { relative = "editor", anchor = "NE", row = 0, col = vim.o.columns })
      return true
    end
  end
  if not dodge() then
    api.nvim_create_autocmd({ "CursorMoved", "CursorMovedI", "InsertEnter" }, { callback = dodge })
  end
end

---Shows a text in a corner, in place of the one before.
---@param text? string none closes it
---@param seconds? number 0 keeps it
function M.toast(text, seconds)
  if toast_window and pcall(api.nvim_win_close, toast_window, true) then
    toast_window = nil
  end
  toasts = toasts + 1
  if not text or vim.fn.getcmdwintype() ~= "" then
    return
  end
  local buf, mine = require("aide.buffer").own(), toasts
  api.nvim_buf_set_lines(buf, 0, -1, true, vim.split(text, "\n"))
  vim.bo[buf].bufhidden = "wipe"
  local win = api.nvim_open_win(buf, false, {
    relative = "editor",
    anchor = "SE",
    row = vim.o.lines - vim.o.cmdheight - 1,
    col = vim.o.columns,
    width = math.max(math.min(api.nvim_strwidth(text), 70, vim.o.columns - 2), 1),
    height = 1,
    style = "minimal",
    border = "rounded",
    title = " aide ",
    focusable = false,
    noautocmd = true,
    zindex = 60,
  })
  vim.wo[win].wrap, vim.wo[win].linebreak, toast_window = true, true, win
  api.nvim_win_set_height(win, math.min(api.nvim_win_text_height(win, {}).all, 12))
  if seconds ~= 0 then
    dodge_cursor(win)
    vim.defer_fn(function()
      return mine == toasts and M.toast()
    end, (seconds or 8) * 1000)
  end
end

---@param message { level: string, text: string }
function M.show(message)
  local text, before = "aide: " .. message.text, vim.o.messagesopt
  local source = debug.getinfo(vim.notify, "S").source
  -- Neovim's own vim.notify has one line at most, so a longer message goes to the history and a corner.
  local overflows = (source:find("vim/_editor") or source:find("vim/_core"))
    and (vim.o.cmdheight == 0 or text:find("\n") or api.nvim_strwidth(text) >= vim.v.echospace)
  vim.o.messagesopt = "wait:0," .. before:gsub("hit%-enter,?", ""):gsub("wait:%d+,?", ""):gsub(",$", "")
  pcall(vim.notify, text, vim.log.levels[message.level], { title = "aide" })
  vim.o.messagesopt = before
  if overflows then
    M.toast(message.text)
  end
end

---Outside the current command, where Neovim would throw an error message at its caller.
---@param level string
---@return fun(text: string)
local function later(level)
  return vim.schedule_wrap(function(text)
    M.show({ level = level, text = text })
  end)
end

M.info, M.warn, M.error = later("INFO"), later("WARN"), later("ERROR")

return M
