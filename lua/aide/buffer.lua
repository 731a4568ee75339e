-- Finds, loads and reads the user's buffers for the host.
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

---Frees one of aide's buffers from the options that are meant for files, such as those of `nvim -R` and `-M`.
---@param buf? integer by default a new one
---@return integer buf
function M.own(buf)
  buf = buf or api.nvim_create_buf(false, true)
  local options = vim.bo[buf]
  options.modifiable, options.readonly, options.textwidth, options.wrapmargin = true, false, 0, 0
  return buf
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
  local names, bufs = {}, api.nvim_list_bufs()
  for i, buf in ipairs(bufs) do
    names[i] = api.nvim_buf_is_loaded(buf) and api.nvim_buf_get_name(buf)
    if names[i] == ref.path then
      return buf
    end
  end
  -- Resolving is slow, and only a link, or a name that ends alike in ASCII of any case, can lead to the path.
  local tail = ref.path:match("[%w._-]*$"):lower()
  for i, name in ipairs(names) do
    local may = name and (name:sub(#name - #tail + 1):lower() == tail or vim.uv.fs_readlink(name))
    if may and path_of(bufs[i]) == ref.path then
      return bufs[i]
    end
  end
end

---Reads the current buffer's file again, over any unsaved text.
function M.reread()
  vim.b.aide_outdated = nil -- BufReadPost does not come where the file is gone
  vim.cmd("silent keepjumps keepalt edit!" .. (vim.bo.fileformat == "mac" and " ++fileformat=mac" or ""))
end

-- Neovim tells only once that a file has changed under unsaved work, whoever asks.
api.nvim_create_autocmd({ "FileChangedShellPost", "BufWritePost", "BufReadPost" }, {
  group = api.nvim_create_augroup("aide.outdated", {}),
  callback = function(event)
    local variables = vim.b[event.buf]
    if event.event == "BufReadPost" or not vim.bo[event.buf].modified then
      variables.aide_outdated = nil
    elseif event.event == "FileChangedShellPost" and vim.v.fcs_reason == "conflict" then
      variables.aide_outdated = true
    end
  end,
})

---Whether a file has appeared behind an empty buffer, about which `:checktime` would only ask.
---@param buf integer
---@return boolean
local function appeared(buf)
  local empty = api.nvim_buf_line_count(buf) == 1 and api.nvim_buf_get_lines(buf, 0, 1, true)[1] == ""
  local size = empty and vim.fn.getfsize(api.nvim_buf_get_name(buf)) or 0
  local known = vim.b[buf].aide_size -- a byte order mark alone also gives an empty buffer
  vim.b[buf].aide_size = size > 0 and size or nil
  return size > 0 and size ~= known
end

---Reloads a clean buffer whose file has changed, and notes it of any other, with no prompt.
---@param buf integer
local function catch_up(buf)
  local clean = not vim.bo[buf].modified
  if clean and (vim.b[buf].aide_outdated or appeared(buf)) then
    pcall(api.nvim_buf_call, buf, M.reread)
  end
  local quiet = api.nvim_create_autocmd("FileChangedShell", {
    buffer = buf,
    callback = function()
      local reload = vim.bo[buf].fileformat == "mac" and "reload" or "edit" -- which detects the format anew
      vim.v.fcs_choice = clean and vim.v.fcs_reason ~= "deleted" and reload or ""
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

---Whether a file with CR line ends shows as one line, as it does unless 'fileformats' has "mac".
---@param buf integer
---@return boolean
local function unsplit(buf)
  return not vim.bo[buf].endofline
    and vim.bo[buf].fileformat ~= "mac"
    and api.nvim_buf_line_count(buf) == 1
    and api.nvim_buf_get_lines(buf, 0, 1, true)[1]:find("\r", 1, true) ~= nil
end

---@return table[] snapshots of the buffers whose lines are not those on disk
function M.unsaved()
  local snapshots = {}
  for _, buf in ipairs(files()) do
    if vim.bo[buf].modified or unsplit(buf) then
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
    local messages = vim.go.shortmess
    vim.go.shortmess = messages .. "A" -- the warning of a swap file would end in a hit-enter prompt
    local loaded, failure = pcall(vim.fn.bufload, buf)
    vim.go.shortmess = messages
    -- A second swap file is another editor's, whose work a save would overwrite.
    if not loaded or vim.fn.swapname(buf):find("%.s[a-w][a-oq-z]$") then
      api.nvim_buf_delete(buf, { force = true, unload = true })
      error(loaded and "it has a swap file, so it is open elsewhere; open it here first" or failure, 0)
    end
    if unsplit(buf) then
      local levels = vim.bo[buf].undolevels
      vim.bo[buf].undolevels, vim.bo[buf].fileformat = -1, "mac" -- no `u` leads back to the one line
      api.nvim_buf_call(buf, M.reread)
      vim.bo[buf].undolevels = levels
    end
  end
  return M.read(ref)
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
    api.nvim_buf_call(target, M.reread)
  end
  if M.find({ path = move.from }) then
    close({ path = move.from }, vim.fn.bufadd(move.to))
  end
end

return M
