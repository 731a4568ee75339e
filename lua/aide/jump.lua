-- Takes the user to the places that an answer names.
local capture = require("aide.capture")
local layout = require("aide.layout")

local M = {}

---@param target { name: string, place: aide.Problem }
function M.to(target)
  local buf = vim.fn.bufadd(target.place.path)
  layout.close_float(target.name)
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
