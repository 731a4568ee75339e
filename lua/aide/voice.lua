-- The session's voice, which outlives a host.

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

---The voice as the host last told it.
---@type string?
M.kept = nil

---@param voice string JSON
function M.keep(voice)
  M.kept, chosen = voice, vim.json.decode(voice).Language
end

function M.forget()
  M.kept, chosen = nil, {}
end

return M
