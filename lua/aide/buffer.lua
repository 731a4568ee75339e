-- Reads and edits the user's buffers for the host.
local api = vim.api

---@class aide.Ref
---@field path? string resolved
---@field buf? integer

local M = {}

---@param buf integer
---@return string? name of the aide:// buffer
function M.pane(buf)
  return api.nvim_buf_get_name(buf):match("^aide://(.+)")
end

---@param buf integer
---@return string? name of the conversation whose pane or input this is
function M.conversation(buf)
  return vim.b[buf].aide_conversation
end

---@param buf integer
---@return string path resolved; empty when the buffer shows no file
local function path_of(buf)
  local name = api.nvim_buf_get_name(buf)
  if vim.bo[buf].buftype ~= "" or name:sub(1, 1) ~= "/" then
    return ""
  end
  return vim.uv.fs_realpath(name) or vim.fn.resolve(name)
end

---@param ref aide.Ref
---@return string path resolved; empty when the buffer is gone or shows no file
function M.path(ref)
  return api.nvim_buf_is_loaded(ref.buf) and path_of(ref.buf) or ""
end

---@param buf integer
---@return integer columns
local function text_width(buf)
  local width = vim.o.columns
  for _, win in ipairs(vim.fn.win_findbuf(buf)) do
    width = math.min(width, api.nvim_win_get_width(win) - vim.fn.getwininfo(win)[1].textoff)
  end
  return width
end

---@param buf integer
---@param with_text? boolean
---@return table
function M.snapshot(buf, with_text)
  local options, name = vim.bo[buf], api.nvim_buf_get_name(buf)
  local too_large = with_text
    and api.nvim_buf_get_offset(buf, api.nvim_buf_line_count(buf)) > require("aide").manifest.max_text
  return {
    buf = buf,
    -- As named, since a link's own name can make it a secret.
    path = path_of(buf) ~= "" and name or "",
    name = vim.fn.fnamemodify(name, ":."),
    filetype = options.filetype,
    buftype = options.buftype,
    tick = api.nvim_buf_get_changedtick(buf),
    text = with_text and not too_large and table.concat(api.nvim_buf_get_lines(buf, 0, -1, true), "\n") or "",
    too_large = too_large,
    modified = options.modified,
    editable = options.modifiable and not options.readonly and not M.pane(buf) and options.buftype ~= "terminal",
    outdated = options.modified and vim.b[buf].aide_outdated,
    tabstop = options.tabstop,
    width = with_text and text_width(buf) or 0,
  }
end

---@param ref aide.Ref
---@return integer? buf if it is loaded
function M.find(ref)
  if (ref.path or "") == "" then
    return ref.buf ~= 0 and api.nvim_buf_is_loaded(ref.buf) and ref.buf or nil
  end
  local loaded = vim.tbl_filter(api.nvim_buf_is_loaded, api.nvim_list_bufs())
  for _, name_of in ipairs({ api.nvim_buf_get_name, path_of }) do
    for _, buf in ipairs(loaded) do
      if name_of(buf) == ref.path then
        return buf
      end
    end
  end
end

---Reloads a clean buffer whose file has changed, and notes it of any other, with no prompt.
---@param buf integer
local function catch_up(buf)
  if not vim.bo[buf].modified then
    vim.b[buf].aide_outdated = nil
  end
  local quiet = api.nvim_create_autocmd("FileChangedShell", {
    buffer = buf,
    callback = function()
      vim.v.fcs_choice = vim.v.fcs_reason ~= "deleted" and not vim.bo[buf].modified and "edit" or ""
      vim.b[buf].aide_outdated = vim.v.fcs_reason == "conflict" or vim.b[buf].aide_outdated
    end,
  })
  pcall(vim.cmd.checktime, { args = { tostring(buf) }, mods = { emsg_silent = true, silent = true } })
  pcall(api.nvim_del_autocmd, quiet)
end

---@return integer[] bufs that are loaded and show a file
local function files()
  return vim.tbl_filter(function(buf)
    return api.nvim_buf_is_loaded(buf) and path_of(buf) ~= ""
  end, api.nvim_list_bufs())
end

---@return string[] names of the buffers that changed both here and on disk
function M.catch_up_all()
  local outdated = {}
  for _, buf in ipairs(files()) do
    catch_up(buf)
    if vim.b[buf].aide_outdated then
      table.insert(outdated, M.snapshot(buf).name)
    end
  end
  return outdated
end

---@return table[] snapshots
function M.unsaved()
  local snapshots = {}
  for _, buf in ipairs(files()) do
    if vim.bo[buf].modified then
      table.insert(snapshots, M.snapshot(buf, true))
    end
  end
  return snapshots
end

---@param ref aide.Ref
---@return table?
function M.read(ref)
  local buf = M.find(ref)
  if not buf then
    return nil
  end
  if (ref.path or "") ~= "" then
    catch_up(buf)
  end
  local snapshot = M.snapshot(buf, true)
  snapshot.path = path_of(buf)
  return snapshot
end

---@param ref aide.Ref
---@return table?
function M.load(ref)
  if not M.find(ref) then
    assert((ref.path or "") ~= "", "its buffer has been closed")
    local buf = vim.fn.bufadd(ref.path)
    local loaded, failure = pcall(vim.fn.bufload, buf)
    -- A second swap file is another editor's, whose work a save would overwrite.
    if not loaded or vim.fn.swapname(buf):find("%.s[a-w][a-oq-z]$") then
      api.nvim_buf_delete(buf, { force = true, unload = true })
      local swapped = loaded or tostring(failure):find("E325")
      error(swapped and "it has a swap file, so it is open elsewhere; open it here first" or failure, 0)
    end
  end
  return M.read(ref)
end

---@param buf integer
local function close_undo_step(buf)
  api.nvim_buf_call(buf, function()
    vim.bo.undolevels = vim.bo.undolevels
  end)
end

---Replaces lines, and keeps the named marks on them, which Neovim would delete.
---@param buf integer
---@param edit { start: integer, stop: integer, lines?: string[] }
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
---@param edits { start: integer, stop: integer, lines?: string[] }[]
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

---@param change { buf: integer, tick: integer, edits?: { start: integer, stop: integer, lines?: string[] }[] }
---@return boolean done false when the buffer has changed since it was read
function M.edit(change)
  local buf, edits = change.buf, change.edits or {}
  if not api.nvim_buf_is_loaded(buf) or api.nvim_buf_get_changedtick(buf) ~= change.tick then
    return false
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
  return true
end

---@param ref aide.Ref
---@return boolean reformatted whether an autocommand changed the text
function M.save(ref)
  local tick = api.nvim_buf_get_changedtick(ref.buf)
  api.nvim_buf_call(ref.buf, function()
    vim.fn.mkdir(vim.fs.dirname(api.nvim_buf_get_name(0)), "p") -- Neovim 0.11 would take `++p` for a file's name
    local fixes = vim.bo.fixendofline
    vim.bo.fixendofline = false -- a missing final newline is not ours to add
    local saved, failure = pcall(vim.cmd.write, { mods = { silent = true, lockmarks = true } })
    vim.bo.fixendofline = fixes
    assert(saved, failure)
    vim.b.aide_outdated = nil
  end)
  return api.nvim_buf_get_changedtick(ref.buf) > tick + 1 -- the write itself counts one
end

---@param ref aide.Ref
---@param successor? integer the buffer that its windows show instead
local function close(ref, successor)
  local buf = M.find(ref)
  if buf and not vim.bo[buf].modified then
    for _, win in ipairs(vim.fn.win_findbuf(buf)) do
      successor = successor or api.nvim_create_buf(true, false)
      vim.bo[successor].buflisted = true
      local fixed, view = vim.wo[win].winfixbuf, api.nvim_win_call(win, vim.fn.winsaveview)
      vim.wo[win].winfixbuf = false
      api.nvim_win_set_buf(win, successor)
      vim.wo[win].winfixbuf = fixed
      api.nvim_win_call(win, function()
        vim.fn.winrestview(view)
      end)
    end
    if api.nvim_buf_is_valid(buf) then -- 'bufhidden' may have wiped it
      api.nvim_buf_delete(buf, {})
    end
  end
end

---Closes a file's buffer and keeps its windows.
---@param ref aide.Ref
function M.close(ref)
  close(ref)
end

---Follows a file that has appeared at a path.
---@param move { from: string, to: string }
function M.moved(move)
  local target = M.find({ path = move.to })
  if target and not vim.bo[target].modified then
    api.nvim_buf_call(target, function()
      vim.cmd.edit({ mods = { silent = true } })
    end)
  end
  if M.find({ path = move.from }) then
    close({ path = move.from }, vim.fn.bufadd(move.to))
  end
end

return M
