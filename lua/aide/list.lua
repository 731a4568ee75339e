-- A float whose rows are things to act on, perhaps with a preview of the one under the cursor.
local api = vim.api
local command = require("aide.command")
local frame = require("aide.frame")
local keys = require("aide.keys")
local pane = require("aide.pane")

---@class aide.List
---@field name string
---@field title string
---@field focus boolean
---@field preview boolean
---@field keys { name: string, label: string, ask?: string }[]
---@field ids string[] by line
---@field rows table as for pane.patch

local M = {}

---From this many columns on, the preview stands beside the list.
local WIDE = 150

---@param which { name: string }
function M.close(which)
  frame.hide(which.name .. "-preview")
  frame.hide(which.name)
end

---@param list aide.List
---@return vim.api.keyset.win_config rows
---@return vim.api.keyset.win_config preview
local function places(list)
  local rows, columns = math.max(vim.o.lines - vim.o.cmdheight - 3, 5), vim.o.columns
  local width = math.max(math.min(columns - 4, list.preview and 180 or 100), 1)
  local first = { relative = "editor", border = "rounded", zindex = 55, row = 0, width = width, height = rows }
  first.col = math.floor((columns - width - 2) / 2)
  local second = vim.deepcopy(first)
  if list.preview and columns >= WIDE then
    first.width = 76
    second.col, second.width = first.col + first.width + 2, width - first.width - 2
  elseif list.preview then
    first.height = math.min(#list.ids, math.floor(rows / 2.5))
    second.row, second.height = first.height + 2, rows - first.height - 2
  end
  return first, second
end

---@param list aide.List
---@param key { name: string, ask?: string }
local function press(list, key)
  local op, options = list.name .. "_" .. key.name, { id = list.ids[vim.fn.line(".")] }
  if key.ask then
    vim.ui.input({ prompt = key.ask .. ": " }, function(text)
      if text then
        command.key(op, { options = options, text = text })
      end
    end)
  else
    command.key(op, { options = options })
  end
end

---@param name string
---@param place vim.api.keyset.win_config
---@param options table<string, any>
---@return integer win
local function put(name, place, options)
  local win = frame.find(name)
  if win then
    frame.move(win, place)
    return win
  end
  win = api.nvim_open_win(pane.get(name).buf, false, place)
  frame.dress(win, options)
  api.nvim_win_set_cursor(win, { 1, 0 })
  return win
end

---@param list aide.List
function M.show(list)
  if not list.focus and not frame.find(list.name) then
    return
  end
  pane.patch(list.rows)
  local buf, group = pane.get(list.name).buf, api.nvim_create_augroup("aide.list." .. list.name, {})
  local first, second = places(list)
  local function close()
    M.close(list)
  end
  local hint = require("aide.panel").bind(buf, "list", list.keys, function(key)
    press(list, key)
  end, close)
  first.title, first.footer, first.footer_pos = " " .. list.title .. " ", #hint > 0 and hint or "", "right"
  local win = put(list.name, first, { wrap = false, cursorline = true })
  if list.focus then
    vim.cmd.stopinsert()
    api.nvim_set_current_win(win)
    api.nvim_win_set_cursor(win, { 1, 0 })
  end
  api.nvim_create_autocmd("VimResized", {
    group = group,
    callback = function()
      M.show(vim.tbl_extend("force", list, { focus = false }))
    end,
  })
  if not list.preview then
    return
  end
  local beside = put(list.name .. "-preview", second, { conceallevel = 2, concealcursor = "nc" })
  keys.bind(api.nvim_win_get_buf(beside), "list", { close = close })
  local shown
  ---@param line integer
  local function preview(line)
    local id = list.ids[line]
    if id ~= shown then
      shown = id
      command.key(list.name .. "_preview", { options = { id = id } })
    end
  end
  preview(api.nvim_win_get_cursor(win)[1])
  api.nvim_create_autocmd("CursorMoved", {
    group = group,
    buffer = buf,
    callback = function()
      preview(vim.fn.line("."))
    end,
  })
  api.nvim_create_autocmd("WinClosed", {
    group = group,
    pattern = tostring(win),
    callback = vim.schedule_wrap(function()
      return frame.find(list.name) or frame.hide(list.name .. "-preview")
    end),
  })
end

return M
