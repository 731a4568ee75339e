-- Highlight groups, and what every view draws with.
local M = {}

local links = {
  AideOld = "DiffDelete",
  AideOldWord = "DiffText",
  AideNew = "DiffAdd",
  AideNewWord = "DiffText",
  AideConflict = "DiagnosticError",
  AideAdded = "Added",
  AideRemoved = "Removed",
  AideFile = "Directory",
  AideKey = "Special",
  AideSpinner = "DiagnosticInfo",
  AideRange = "CursorLine",
  AideUser = "DiagnosticOk",
  AideAssistant = "Function",
  AideTool = "Special",
  AideStatus = "Comment",
  AideDim = "Comment",
  AideWarn = "DiagnosticWarn",
  AideError = "DiagnosticError",
  AideHeading = "Title",
  AideBold = "@markup.strong",
  AideItalic = "@markup.italic",
  AideCode = "String",
  AideLink = "Underlined",
  AideBullet = "Special",
  AideQuote = "Comment",
  AideFence = "Comment",
}
for group, link in pairs(links) do
  vim.api.nvim_set_hl(0, group, { link = link, default = true })
end

---Scrolls virtual lines above a buffer's first line into view, and drops the filler of those that are gone.
---@param buf integer
function M.reveal_top(buf)
  for _, win in ipairs(vim.fn.win_findbuf(buf)) do
    vim.api.nvim_win_call(win, function()
      local count = vim.api.nvim_win_text_height(win, { start_row = 0, end_row = 0 }).fill
      return vim.fn.line("w0") == 1 and vim.fn.winrestview({ topfill = count })
    end)
  end
end

---@param size number cells, or under 1 a share
---@param available integer
---@return integer
function M.cells(size, available)
  return math.max(math.min(math.floor(size < 1 and size * available or size), available), 1)
end

return M
