-- Draws one hunk over a buffer, whose text stays as it is.
local api = vim.api
local keys = require("aide.keys")
local style = require("aide.style")

---@class aide.Spot
---@field item integer
---@field file? integer
---@field hunk? integer
---@field conflict? string

---@class aide.Hunk
---@field spot aide.Spot
---@field start integer
---@field stop integer
---@field words? [integer, integer, integer][]
---@field lines? [string, string][][]
---@field label string

local M = {}

M.namespace = api.nvim_create_namespace("aide.review")

local CLEAN = {
  { "accept", "accept" },
  { "reject", "reject" },
  { "accept_all", "" },
  { "reject_all", "all" },
  { "diff", "diff" },
  { "refine", "refine" },
  { "next", "" },
  { "previous", "jump" },
}
local CONFLICT = { { "accept", "take proposal" }, { "reject", "keep mine" }, { "both", "both" }, { "diff", "diff" } }

---@param buf integer
---@param hunk aide.Hunk
---@param with_keys boolean
---@return integer mark which spans the rows that go
function M.draw(buf, hunk, with_keys)
  local last, lines = api.nvim_buf_line_count(buf), hunk.lines or {}
  local start, stop = math.min(hunk.start, last), math.min(hunk.stop, last)
  local label = hunk.spot.conflict and vim.trim("conflict " .. hunk.label) or hunk.label
  if with_keys or label ~= "" then
    local hint = keys.hint("review", hunk.spot.conflict and CONFLICT or CLEAN)
    table.insert(hint, 1, { label ~= "" and label .. ": " or "", hunk.spot.conflict and "AideConflict" or "AideWarn" })
    table.insert(lines, hint)
  end
  api.nvim_buf_set_extmark(
    buf,
    M.namespace,
    math.max(stop - 1, 0),
    0,
    { virt_lines = lines, virt_lines_above = stop == 0 }
  )
  if stop == 0 then
    style.reveal_top(buf)
  end
  for _, word in ipairs(hunk.words or {}) do
    local options = { end_col = word[3], hl_group = "AideOldWord", priority = 202, strict = false }
    api.nvim_buf_set_extmark(buf, M.namespace, math.min(word[1], last - 1), word[2], options)
  end
  if start == stop then -- an insertion belongs to the line above it
    return api.nvim_buf_set_extmark(buf, M.namespace, math.max(start - 1, 0), 0, {})
  end
  return api.nvim_buf_set_extmark(
    buf,
    M.namespace,
    start,
    0,
    { end_row = stop, hl_group = "AideOld", hl_eol = true, priority = 201 }
  )
end

---@param buf integer
---@param mark integer
---@return integer first line
---@return integer last line
function M.lines(buf, mark)
  local found = api.nvim_buf_get_extmark_by_id(buf, M.namespace, mark, { details = true })
  local first = math.min((found[1] or 0) + 1, api.nvim_buf_line_count(buf))
  return first, math.max(found[3] and found[3].end_row or 0, first)
end

return M
