-- Takes what a command needs of the editor, in the tick in which it is typed.
local api = vim.api
local buffer = require("aide.buffer")

---@class aide.Range zero-based and half-open, in bytes
---@field start integer
---@field stop integer
---@field cols? [integer, integer][]
---@field block? boolean

local M = {}

---@type integer?
local last_window

---@param win? integer
---@return boolean
local function users_own(win)
  return win ~= nil and win ~= 0 and api.nvim_win_is_valid(win) and not buffer.pane(api.nvim_win_get_buf(win))
end

api.nvim_create_autocmd("WinLeave", {
  callback = function()
    local win = api.nvim_get_current_win()
    if users_own(win) and api.nvim_win_get_config(win).relative == "" then
      last_window = win
    end
  end,
})

---@return integer? win the current window, or from one of aide's the user's last
function M.window()
  local candidates = vim.list_extend({ api.nvim_get_current_win(), last_window or 0 }, api.nvim_tabpage_list_wins(0))
  for _, win in ipairs(candidates) do
    if users_own(win) then
      return win
    end
  end
end

---@param first integer
---@param last integer
---@return aide.Range
function M.lines(first, last)
  local count = api.nvim_buf_line_count(0)
  if first > last or first < 0 or last > count then
    error(("aide: lines %d to %d are not in the buffer"):format(first, last), 0)
  end
  return { start = math.max(first - 1, 0), stop = last }
end

---@param from integer[] as from getpos()
---@param to integer[]
---@param mode string
---@param to_line_ends boolean whether a block was extended with `$`
---@param exclusive? boolean by default as 'selection' says
---@return aide.Range
local function region(from, to, mode, to_line_ends, exclusive)
  local range = M.lines(math.min(from[2], to[2]), math.max(from[2], to[2]))
  if mode == "V" then
    return range
  end
  range.cols, range.block = {}, mode ~= "v"
  -- The ends come as the last byte of their character, and as zero where a line has none in the region.
  for row, ends in ipairs(vim.fn.getregionpos(from, to, { type = mode, exclusive = exclusive })) do
    local first, last = ends[1][3], ends[2][3]
    if first == 0 then
      first = vim.v.maxcol
    end
    range.cols[row] = { first - 1, range.block and to_line_ends and vim.v.maxcol or last }
  end
  range.stop = range.start + #range.cols
  return range
end

---@return aide.Range? range of the live selection, which ends
function M.visual()
  local mode = api.nvim_get_mode().mode:sub(1, 1)
  mode = ({ v = "v", V = "V", ["\22"] = "\22", s = "v", S = "V", ["\19"] = "\22" })[mode]
  if mode then
    local range = region(vim.fn.getpos("v"), vim.fn.getpos("."), mode, vim.fn.winsaveview().curswant == vim.v.maxcol)
    vim.cmd.normal({ "\27", bang = true })
    return range
  end
end

---@param kind "line"|"char"|"block"
---@param visual boolean whether it was selected just now
---@param to_line_ends boolean
---@return aide.Range range that an operator was given
function M.operated(kind, visual, to_line_ends)
  if visual then
    return region(vim.fn.getpos("'<"), vim.fn.getpos("'>"), vim.fn.visualmode(), to_line_ends)
  end
  local from, to = vim.fn.getpos("'["), vim.fn.getpos("']")
  if kind == "char" and (to[2] < from[2] or to[2] == from[2] and to[3] < from[3]) then -- as inside `()`
    return { start = from[2] - 1, stop = from[2], cols = { { from[3] - 1, from[3] - 1 } } }
  end
  return region(from, to, ({ line = "V", char = "v", block = "\22" })[kind], to_line_ends, false)
end

---@return boolean
local function block_reached_line_ends()
  local view = vim.fn.winsaveview()
  vim.cmd.normal({ "gv", bang = true, mods = { noautocmd = true } })
  local reached = vim.fn.winsaveview().curswant == vim.v.maxcol
  vim.cmd.normal({ "\27", bang = true, mods = { noautocmd = true } })
  vim.fn.winrestview(view)
  return reached
end

---@param event vim.api.keyset.create_user_command.command_args
---@param typed? string the command line, where it was typed
---@return aide.Range?
function M.given(event, typed)
  if event.range == 0 then
    return M.visual()
  end
  local from, to, mode = vim.fn.getpos("'<"), vim.fn.getpos("'>"), vim.fn.visualmode()
  local by_number = typed and typed:match("^(.-)AI") and not typed:match("^(.-)AI"):find("['*]")
  if event.range == 2 and mode ~= "" and from[2] == event.line1 and to[2] == event.line2 and not by_number then
    return region(from, to, mode, mode == "\22" and block_reached_line_ends())
  end
  return M.lines(event.line1, event.line2)
end

---@param op string
---@param range? aide.Range
---@param reads? boolean
---@return table
function M.input(op, range, reads)
  local here = api.nvim_get_current_buf()
  local input = { op = op, range = range, cwd = vim.fn.getcwd(), pane = buffer.conversation(here) }
  local win = range and api.nvim_get_current_win() or M.window()
  if win then
    local cursor = api.nvim_win_get_cursor(win)
    input.buffer = buffer.snapshot(api.nvim_win_get_buf(win), reads or range ~= nil)
    if reads or range then
      input.diagnostics = package.loaded["vim.diagnostic"] and require("aide.gather").diagnostics_of(input.buffer.buf)
      input.quickfix = vim.fn.getqflist({ size = 0 }).size
      input.served = package.loaded["vim.lsp"] and #vim.lsp.get_clients({ bufnr = input.buffer.buf }) > 0
    end
    input.cursor = { row = cursor[1] - 1, col = cursor[2] }
  end
  -- Nothing can wait in a view that was never loaded.
  local view = package.loaded[buffer.pane(here) and "aide.panel" or "aide.review"]
  input.at = view and view.under_cursor()
  return input
end

return M
