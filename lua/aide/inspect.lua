-- The state of the editor, for the tools. The host decides what of it a model may see.
local api = vim.api
local buffer = require("aide.buffer")
local capture = require("aide.capture")
local gather = require("aide.gather")

---@class aide.Place
---@field path string empty where there is no file
---@field row integer
---@field text string

local M = {}

---@return integer win the user's own
local function window()
  return (assert(capture.window(), "no window shows a buffer of the user's"))
end

---@param buf integer
---@param row integer
---@param text string
---@return aide.Place
local function place(buf, row, text)
  local path = buf > 0 and api.nvim_buf_is_valid(buf) and buffer.snapshot(buf).path or ""
  return { path = path, row = math.max(row, 0), text = text }
end

---@param problems aide.Problem[]
---@return aide.Place[]
local function places_of(problems)
  return vim.tbl_map(function(one)
    return place(one.buf or 0, one.row or 0, one.text)
  end, problems)
end

---@type table<string, fun(): aide.Place[]>
local kinds = {
  diagnostics = function()
    return places_of(gather.diagnostics({}))
  end,
  errors = function()
    return places_of(gather.diagnostics({ severity = 1 }))
  end,
  quickfix = function()
    return places_of(gather.quickfix())
  end,
  loclist = function()
    return places_of(gather.locations())
  end,
  state = function()
    local win, places = window(), {}
    for _, info in ipairs(vim.fn.getbufinfo()) do
      local current = info.bufnr == api.nvim_win_get_buf(win)
      if current or info.listed == 1 and vim.bo[info.bufnr].buftype == "" then
        local state = (current and "current buffer" or "buffer") .. (info.changed == 1 and ", unsaved" or "")
        local line = current and api.nvim_win_get_cursor(win)[1] or info.lnum
        table.insert(places, current and 1 or #places + 1, place(info.bufnr, line - 1, state))
      end
    end
    return places
  end,
}

---@param which { kind: string }
---@return aide.Place[]
function M.places(which)
  return kinds[which.kind]()
end

---The user's buffer with its selection: the live one, else the last.
---@return { buffer: table, first: integer, selected: string[] }
function M.current()
  local win = window()
  local live = win == api.nvim_get_current_win() and api.nvim_get_mode().mode:match("^[vV\22]")
  return api.nvim_win_call(win, function()
    local from, to = vim.fn.getpos(live and "v" or "'<"), vim.fn.getpos(live and "." or "'>")
    to[3] = math.min(to[3], vim.fn.col({ to[2], "$" }))
    local found, selected = pcall(vim.fn.getregion, from, to, { type = live or vim.fn.visualmode() })
    return {
      buffer = buffer.snapshot(api.nvim_get_current_buf(), true),
      first = math.min(from[2], to[2]) - 1,
      selected = found and selected or {},
    }
  end)
end

return M
