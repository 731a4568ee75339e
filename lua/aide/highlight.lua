-- Lays a pane's highlights as its lines come into view, so that the cost does not grow with the pane.
local api = vim.api
require("aide.style")

local M = {}

local namespace = api.nvim_create_namespace("aide.highlight")
---How many lines of a code block are parsed above those in view.
local CODE_CONTEXT = 60

---@type table<integer, aide.Pane>
local panes = {}

---@param mark? string
---@return boolean
local function is_code(mark)
  return mark ~= nil and mark:byte() == 61 -- "="
end

---@param pane aide.Pane
---@param line integer
---@param most? integer lines to look on each side
---@return integer first line of its code block
---@return integer last
function M.block(pane, line, most)
  local first, last = line, line
  while is_code(pane.marks[first - 1]) and line - first < (most or math.huge) do
    first = first - 1
  end
  while is_code(pane.marks[last + 1]) and last - line < (most or math.huge) do
    last = last + 1
  end
  return first, last
end

---@param pane aide.Pane
---@param line integer
local function paint_code(pane, line)
  local first, last = M.block(pane, line, CODE_CONTEXT)
  last = math.min(last, #pane.marks - 1) -- the last line may be unfinished
  if line > last then
    return
  end
  local source = api.nvim_buf_get_lines(pane.buf, first - 1, last, false)
  require("aide.code").captures(pane.buf, pane.marks[line]:sub(2), source, function(row, from, to, group)
    if first + row >= line and not pane.painted[first + row] then
      api.nvim_buf_set_extmark(
        pane.buf,
        namespace,
        first + row - 1,
        from,
        { end_col = to, hl_group = group, strict = false }
      )
    end
  end)
  for painted = line, last do
    pane.painted[painted] = true
  end
end

---@param pane aide.Pane
---@param line integer
local function paint(pane, line)
  local marks = pane.marks[line]
  if is_code(marks) then
    return paint_code(pane, line)
  end
  pane.painted[line] = true
  for from, to, group in marks:gmatch("(%d+):(%d+):(%a+)") do
    local options = { end_col = tonumber(to), strict = false }
    if group == "Hide" then
      options.conceal = ""
    else
      options.hl_group = "Aide" .. group
    end
    api.nvim_buf_set_extmark(pane.buf, namespace, line - 1, tonumber(from) --[[@as integer]], options)
  end
end

api.nvim_set_decoration_provider(namespace, {
  on_win = function(_, _, buf, top, bottom)
    local pane = panes[buf]
    for line = top + 1, pane and math.min(bottom + 1, #pane.marks) or 0 do
      if pane.marks[line] ~= "" and not pane.painted[line] then
        paint(pane, line)
      end
    end
    return false
  end,
})

---@param pane aide.Pane
function M.attach(pane)
  panes[pane.buf] = pane
end

---@param pane aide.Pane
function M.detach(pane)
  panes[pane.buf] = nil
end

---Takes the marks of the rows from one on.
---@param pane aide.Pane
---@param from integer
---@param marks string[]
function M.replace(pane, from, marks)
  local stale = from
  -- Code that was parsed unfinished is parsed again once its block closes.
  if is_code(pane.marks[from]) and not is_code(marks[#marks]) then
    stale = M.block(pane, from, CODE_CONTEXT) - 1
  end
  api.nvim_buf_clear_namespace(pane.buf, namespace, stale, -1)
  for line = math.max(#pane.marks, from + #marks), stale + 1, -1 do
    pane.painted[line] = nil
  end
  for line = #pane.marks, from + 1, -1 do
    pane.marks[line] = nil
  end
  vim.list_extend(pane.marks, marks)
end

return M
