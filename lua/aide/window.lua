-- Shows the user's own buffers in their own windows.
local api = vim.api

local M = {}

---Leaving a buffer can save it, by 'autowrite', or drop it, by 'bufhidden'.
---@param win integer
---@return boolean
local function can_leave(win)
  local options = vim.bo[api.nvim_win_get_buf(win)]
  local kept = options.bufhidden == "hide" or options.bufhidden == "" and vim.o.hidden
  return options.buftype == "" and (kept or not options.modified)
end

---Takes the cursor along only with `focus`, and never changes the window in which the user is typing.
---@param show { buf: integer, row: integer, where: "window"|"split"|"vsplit"|"tab", focus?: boolean }
function M.show(show)
  local here, win = api.nvim_get_current_win(), require("aide.capture").window()
  win = win and api.nvim_win_get_config(win).relative == "" and win or nil -- a float cannot be split
  local shown = vim.fn.bufwinid(show.buf)
  local function busy(window)
    return window == here and not show.focus and api.nvim_get_mode().mode ~= "n"
  end
  vim.bo[show.buf].buflisted = true
  if show.where == "tab" then
    api.nvim_win_call(here, function()
      vim.cmd.sbuffer({ args = { tostring(show.buf) }, mods = { tab = vim.fn.tabpagenr(), silent = true } })
      win = api.nvim_get_current_win()
    end)
  elseif show.where == "window" and shown ~= -1 and not busy(shown) then
    win = shown
  elseif
    show.where ~= "window"
    or not win
    or busy(win)
    or not can_leave(win)
    or not pcall(api.nvim_win_set_buf, win, show.buf)
  then
    win = api.nvim_open_win(show.buf, false, { win = win or -1, vertical = show.where == "vsplit" })
  end
  assert(win, "there is no window to show it in")
  api.nvim_win_set_cursor(win, { math.min(show.row + 1, api.nvim_buf_line_count(show.buf)), 0 })
  require("aide.state").redraw(show.buf)
  if show.focus then
    api.nvim_set_current_win(win)
  end
end

---@param list { title: string, items?: vim.quickfix.entry[] }
function M.quickfix(list)
  vim.fn.setqflist({}, " ", { title = list.title, items = list.items or {} })
  vim.cmd.copen({ mods = { split = "botright" } })
end

return M
