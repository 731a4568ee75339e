-- The windows of :AISystem and :AISummary.
local api = vim.api

local M = {}

---Opens a text that `:w` sends to the operation NAME_written.
---@param what { name: string, title: string, text: string }
---@return boolean filled false where the window holds unsaved edits, which stay
function M.edit(what)
  local frame = require("aide.frame")
  local buf = require("aide.pane").scratch(what.name)
  local filled = not (vim.b[buf].aide_edited and vim.bo[buf].modified)
  if filled then
    api.nvim_buf_set_lines(buf, 0, -1, true, vim.split(what.text, "\n"))
  end
  vim.bo[buf].buftype, vim.bo[buf].bufhidden, vim.bo[buf].filetype = "acwrite", "wipe", "markdown"
  vim.bo[buf].modified, vim.b[buf].aide_edited = not filled, true
  api.nvim_create_autocmd("BufWriteCmd", {
    group = api.nvim_create_augroup("aide." .. what.name, {}),
    buffer = buf,
    callback = function()
      local text = table.concat(api.nvim_buf_get_lines(buf, 0, -1, true), "\n")
      vim.bo[buf].modified = not require("aide.command").key(what.name .. "_written", { text = text })
    end,
  })
  local win = frame.find(what.name) or frame.split_or_float(buf, { side = "below", height = 10 })
  frame.dress(win, { winbar = "%#AideStatus# " .. what.title })
  api.nvim_set_current_win(win)
  return filled
end

return M
