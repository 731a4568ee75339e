-- Keeps buffers in step with files that an external agent writes.
local api = vim.api
local buffer = require("aide.buffer")

local M = {}

---@return { cwd: string, files: { buf: integer, path: string, modified: boolean }[] }
function M.state()
  local files = {}
  for _, buf in ipairs(vim.tbl_filter(api.nvim_buf_is_loaded, api.nvim_list_bufs())) do
    local path = buffer.snapshot(buf).path
    if path ~= "" then
      table.insert(files, { buf = buf, path = vim.fn.resolve(path), modified = vim.bo[buf].modified })
    end
  end
  return { cwd = vim.fn.getcwd(), files = files }
end

---Reads the current buffer's file again, which alone stops `:write` from warning of it, and keeps any unsaved text.
local function reread()
  local kept = vim.bo.modified and vim.fn.getline(1, "$") --[[@as string[]|false]]
  local read, failure = pcall(buffer.reread)
  if kept and not vim.deep_equal(kept, vim.fn.getline(1, "$")) then
    pcall(vim.cmd.undojoin)
    vim.fn.setline(1, kept) -- unlike the API, it leaves marks where they are
    api.nvim_buf_set_lines(0, #kept, -1, false, {})
  end
  assert(read, failure)
end

---Makes the edits that the file has had on disk, and takes that file as the one that the buffer came from.
---@param change aide.Change
---@return boolean done false when the buffer has changed since it was read
function M.merge(change)
  if not require("aide.apply").edit(change) then
    return false
  end
  local views = {}
  for _, win in ipairs(vim.fn.win_findbuf(change.buf)) do
    views[win] = api.nvim_win_call(win, vim.fn.winsaveview)
  end
  api.nvim_buf_call(change.buf, reread)
  for win, view in pairs(views) do
    api.nvim_win_call(win, function()
      vim.fn.winrestview(view)
    end)
  end
  return true
end

return M
