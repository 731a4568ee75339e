-- Takes the user to the places that an answer names.
local capture = require("aide.capture")
local frame = require("aide.frame")
local layout = require("aide.layout")

local M = {}

---@param target { name: string, place: aide.Problem }
function M.to(target)
  local from, buf = frame.find(target.name), vim.fn.bufadd(target.place.path)
  if from and frame.floating(from) then
    layout.close(target.name)
  end
  vim.cmd.normal({ "m'", bang = true })
  require("aide.window").show({ buf = buf, row = target.place.row, where = "window", focus = true })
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
