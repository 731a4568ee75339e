-- Makes the host's edits in a buffer, without disturbing what the user is doing there.
local api = vim.api

---@alias aide.Edit { start: integer, stop: integer, lines?: string[] }
---@alias aide.Change { buf: integer, tick: integer, edits?: aide.Edit[] }

local M = {}

---@param buf integer
local function close_undo_step(buf)
  api.nvim_buf_call(buf, function()
    vim.bo.undolevels = vim.bo.undolevels
  end)
end

---Replaces lines, and keeps the named marks on them, which Neovim would delete.
---@param buf integer
---@param edit aide.Edit
---@param marks { mark: string, pos: integer[] }[]
local function replace(buf, edit, marks)
  local lines = edit.lines or {}
  api.nvim_buf_set_lines(buf, edit.start, edit.stop, true, lines)
  for _, mark in ipairs(#lines > 0 and marks or {}) do
    local row = mark.pos[2]
    if mark.pos[1] == buf and row > edit.start and row <= edit.stop and mark.mark:find("%a") then
      api.nvim_buf_set_mark(buf, mark.mark:sub(2), math.min(row, edit.start + #lines), mark.pos[3] - 1, {})
    end
  end
end

---Neovim moves the cursor with the text, but not the other end of a live selection.
---@param edits aide.Edit[]
---@param anchor integer[] as from getpos(), before the edits
local function keep_selection(edits, anchor)
  local row = anchor[2]
  for _, edit in ipairs(edits) do
    row = row + (edit.stop < anchor[2] and #(edit.lines or {}) - (edit.stop - edit.start) or 0)
  end
  if row ~= vim.fn.line("v") then
    local view = vim.fn.winsaveview()
    vim.cmd.normal({ "o", bang = true })
    vim.fn.cursor(row, anchor[3])
    vim.cmd.normal({ "o", bang = true })
    vim.fn.winrestview(view)
  end
end

---@param change aide.Change
---@return integer? tick after it; nil when the buffer has changed since it was read
function M.edit(change)
  local buf, edits = change.buf, change.edits or {}
  if not api.nvim_buf_is_loaded(buf) or api.nvim_buf_get_changedtick(buf) ~= change.tick then
    return nil
  end
  assert(vim.bo[buf].modifiable and not vim.bo[buf].readonly, "it is read-only or not modifiable")
  close_undo_step(buf)
  local anchor = buf == api.nvim_get_current_buf() and vim.fn.mode():find("[vV\22]") and vim.fn.getpos("v")
  local row, marks = vim.fn.line("."), vim.list_extend(vim.fn.getmarklist(buf), vim.fn.getmarklist())
  for i = #edits, 1, -1 do
    replace(buf, edits[i], marks)
  end
  if vim.fn.line(".") ~= row and vim.fn.mode(1):find("^[iR].?[cx]") then
    vim.fn.complete(vim.fn.col("."), {}) -- a completion that began on another row would delete the rows between
  end
  if anchor then
    keep_selection(edits, anchor)
  end
  close_undo_step(buf)
  -- Neovim leaves old rows on the screen when a line that has virtual lines is replaced.
  api.nvim__redraw({ buf = buf, valid = false, flush = false })
  if vim.bo[buf].buftype == "" then
    vim.bo[buf].buflisted = true
  end
  return api.nvim_buf_get_changedtick(buf)
end

---Whether an operator is under way whose rows the change would move. Neovim does not adjust those.
---@param change aide.Change
---@return boolean
local function disturbs_operator(change)
  local first = (change.edits or {})[1]
  if not first or change.buf ~= api.nvim_get_current_buf() or vim.fn.state("o") == "" then
    return false
  end
  local mode, row = vim.fn.mode(1), vim.fn.line(".")
  if mode:find("^i") then -- a blockwise I, A or c fills the other rows as it ends
    return vim.fn.visualmode() == "\22" and vim.fn.line("'<") == row and first.start < vim.fn.line("'>")
  end
  return mode:find("^no") ~= nil and first.start < row or vim.fn.getcmdtype():find("[/?]") ~= nil
end

---Edits now, or else tells the host to try again once the operator has ended.
---@param change aide.Change
---@param _ function
---@param done fun(failure?: string, tick?: integer)
function M.between_operators(change, _, done)
  if not disturbs_operator(change) then
    return done(nil, M.edit(change))
  end
  api.nvim_create_autocmd("ModeChanged", {
    desc = "An edit waits for the operator",
    callback = function()
      if not disturbs_operator(change) then
        done()
        return true
      end
    end,
  })
end

return M
