-- Takes the user to the places that an answer names.
local api = vim.api
local capture = require("aide.capture")
local layout = require("aide.layout")

local M = {}

---@param target { name: string, place: aide.Problem }
function M.to(target)
  local from, buf = layout.window(target.name), vim.fn.bufadd(target.place.path)
  if from and layout.floating(from) then
    layout.close(target.name)
  end
  local win = vim.fn.bufwinid(buf) > 0 and vim.fn.bufwinid(buf) or capture.window()
  vim.bo[buf].buflisted = true
  if win then
    api.nvim_set_current_win(win)
    vim.cmd.normal({ "m'", bang = true })
  end
  if not (win and pcall(api.nvim_win_set_buf, win, buf)) then
    api.nvim_open_win(buf, true, { split = "above" })
  end
  api.nvim_win_set_cursor(0, { math.min(target.place.row + 1, api.nvim_buf_line_count(buf)), 0 })
  vim.cmd.normal({ "^zv", bang = true })
end

---@param list { buf: integer, title: string, places?: aide.Problem[] }
function M.list(list)
  local win = vim.fn.bufwinid(list.buf) > 0 and vim.fn.bufwinid(list.buf) or capture.window()
  local items = vim.tbl_map(function(place)
    return { filename = place.path, lnum = place.row + 1, text = place.text }
  end, list.places or {})
  vim.fn.setloclist(win or 0, {}, " ", { title = list.title, items = items })
end

return M
