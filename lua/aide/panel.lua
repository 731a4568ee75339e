-- Floats that show a list, a diff, a report or a question.
local api = vim.api
local keys = require("aide.keys")
local layout = require("aide.layout")
local pane = require("aide.pane")

---@class aide.Panel
---@field name string
---@field title string
---@field show "focus"|"aside"|"refresh"
---@field keys? { name: string, label: string, op: string }[]
---@field spots? { row: integer, spot: aide.Spot }[]

local M = {}

---@type table<string, aide.Panel>
local panels = {}

---@return aide.Spot?
function M.under_cursor()
  local panel, found = panels[require("aide.buffer").pane(0)], nil
  for _, from in ipairs(panel and panel.spots or {}) do
    found = from.row < vim.fn.line(".") and from.spot or found
  end
  return found
end

---@param which { name: string }
---@return boolean
function M.is_open(which)
  return #vim.fn.win_findbuf(panels[which.name] and pane.get(which.name).buf or -1) > 0
end

---@param which { name: string }
function M.close(which)
  for _, win in ipairs(panels[which.name] and vim.fn.win_findbuf(pane.get(which.name).buf) or {}) do
    pcall(api.nvim_win_close, win, true)
  end
  panels[which.name] = nil
end

---@param panel aide.Panel
---@param buf integer
---@return [string, string][] hint
local function bind(panel, buf)
  local actions, labels = {}, {}
  for _, key in ipairs(panel.keys or {}) do
    actions[key.name] = function()
      require("aide.command").key(key.op)
    end
    table.insert(labels, { key.name, key.label })
  end
  function actions.close()
    M.close(panel)
  end
  table.insert(labels, { "close", "close" })
  keys.bind(buf, "panel", actions)
  return keys.hint("panel", labels)
end

---@param panel aide.Panel
function M.show(panel)
  local buf, win = pane.get(panel.name).buf, layout.window(panel.name)
  if panel.show == "refresh" and not win then
    return
  end
  panels[panel.name] = panel
  local aside, rows, columns = panel.show == "aside", vim.o.lines - vim.o.cmdheight - 1, vim.o.columns
  local hint = bind(panel, buf)
  local place = {
    relative = "editor",
    width = math.max(math.min(aside and 64 or 100, columns - 4), 1),
    height = math.max(rows - 2, 1),
    row = 0,
    col = 0,
    border = "rounded",
    title = " " .. panel.title .. " ",
    footer = #hint > 0 and hint or "",
    footer_pos = "right",
    zindex = 55,
  }
  if win then
    api.nvim_win_set_config(win, place)
  else
    win = api.nvim_open_win(buf, false, place)
    layout.dress(win, { conceallevel = 2, concealcursor = "nc" })
    api.nvim_win_set_cursor(win, { 1, 0 })
  end
  local counted = math.min(api.nvim_buf_line_count(buf), rows) - 1
  place.height = math.min(api.nvim_win_text_height(win, { end_row = counted }).all, place.height)
  place.row = math.floor((rows - place.height - 2) / (aside and 1 or 2))
  place.col = math.floor((columns - place.width - 2) / (aside and 1 or 2))
  api.nvim_win_set_config(win, place)
  if panel.show == "focus" then
    api.nvim_set_current_win(win)
  end
end

---Puts the cursor on an item.
---@param target { name: string, item: integer }
function M.reveal(target)
  local win = layout.window(target.name)
  for _, from in ipairs(win and panels[target.name].spots or {}) do
    if win and from.spot.item == target.item then
      return api.nvim_win_set_cursor(win, { from.row + 1, 0 })
    end
  end
end

function M.clear()
  vim.tbl_map(M.close, panels)
end

return M
