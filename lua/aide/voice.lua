-- The session's voice, and the window of :AISystem.
local api = vim.api

---@class aide.Language: aide.Call
---@field source? string
---@field target? string
---@field context_lines? integer
---@field learner_level? string

local M = {}

---@type aide.Language
local chosen = {}

---@return aide.Language
function M.language()
  return vim.tbl_extend("force", require("aide.config").view().language, chosen)
end

---Takes a choice for granted until the host answers.
---@param settings aide.Language
function M.expect(settings)
  for name, value in pairs(M.language()) do
    chosen[name] = type(settings[name]) == type(value) and settings[name] or chosen[name]
  end
end

---The voice as the host last told it, which outlives that host.
---@type string?
M.kept = nil

---@param voice string JSON
function M.keep(voice)
  M.kept, chosen = voice, vim.json.decode(voice).Language
end

function M.forget()
  M.kept, chosen = nil, {}
end

---@param system { text: string }
function M.edit_system(system)
  local layout = require("aide.layout")
  local buf = require("aide.pane").scratch("system")
  if not vim.b[buf].aide_edited then
    api.nvim_buf_set_lines(buf, 0, -1, true, vim.split(system.text, "\n"))
  end
  vim.bo[buf].buftype, vim.bo[buf].bufhidden, vim.bo[buf].filetype = "acwrite", "wipe", "markdown"
  vim.bo[buf].modified, vim.b[buf].aide_edited = vim.b[buf].aide_edited == true, true
  api.nvim_create_autocmd("BufWriteCmd", {
    group = api.nvim_create_augroup("aide.system", {}),
    buffer = buf,
    callback = function()
      local text = table.concat(api.nvim_buf_get_lines(buf, 0, -1, true), "\n")
      vim.bo[buf].modified = not require("aide.command").key("system_written", { text = text })
    end,
  })
  local win = layout.window("system") or api.nvim_open_win(buf, false, { split = "below", win = -1, height = 10 })
  layout.dress(win, { winbar = "%#AideStatus# Added to the system prompt; :w applies it for this session" })
  api.nvim_set_current_win(win)
end

return M
