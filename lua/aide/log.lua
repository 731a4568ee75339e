-- The log, which the host writes while it lives.
local path = require("aide.host").log

local M = {}

---@param text string
function M.append(text)
  local file = vim.uv.fs_open(path, "a", tonumber("600", 8))
  if file then
    vim.uv.fs_write(file, text)
    vim.uv.fs_close(file)
  end
end

function M.open()
  if not vim.uv.fs_stat(path) then
    return require("aide.notify").info("the log is empty")
  end
  vim.cmd.sview({ path, magic = { file = false, bar = false }, mods = { silent = true, noswapfile = true } })
  vim.cmd.normal({ "G", bang = true })
end

return M
