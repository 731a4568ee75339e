-- The spinners that mark the ranges of running requests.
local api = vim.api
local style = require("aide.style")

---@class aide.Spinner
---@field id integer
---@field buf integer
---@field tick integer
---@field start integer
---@field stop integer
---@field label string
---@field text string

local M = {}

local namespace = api.nvim_create_namespace("aide.progress")
local FRAMES = { "⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏" }

---@type table<integer, aide.Spinner>
local spinners = {}
---@type uv.uv_timer_t?
local timer
local frame = 1

---@param spinner aide.Spinner
---@param start integer
---@param stop integer
local function place(spinner, start, stop)
  local last = api.nvim_buf_line_count(spinner.buf)
  start = math.min(start, last - 1)
  api.nvim_buf_set_extmark(spinner.buf, namespace, start, 0, {
    id = spinner.id,
    end_row = math.max(math.min(stop, last), start),
    hl_group = "AideRange",
    hl_eol = true,
    priority = 10,
    virt_lines = { { { FRAMES[frame] .. " " .. spinner.label .. " ", "AideSpinner" }, { spinner.text, "AideDim" } } },
    virt_lines_above = true,
  })
end

local function spin()
  frame = frame % #FRAMES + 1
  for id, spinner in pairs(spinners) do
    if api.nvim_buf_is_loaded(spinner.buf) then
      local mark = api.nvim_buf_get_extmark_by_id(spinner.buf, namespace, id, { details = true })
      if mark[1] then
        place(spinner, mark[1], mark[3].end_row + math.min(mark[3].end_col, 1))
      end
    end
  end
end

---@param spinner aide.Spinner
---@return boolean done false when the buffer has changed, so that the rows no longer hold
function M.show(spinner)
  if spinner.buf == 0 or not api.nvim_buf_is_loaded(spinner.buf) then
    return true
  elseif spinner.tick ~= 0 and spinner.tick ~= api.nvim_buf_get_changedtick(spinner.buf) then
    return false
  end
  spinners[spinner.id] = spinner
  place(spinner, spinner.start, spinner.stop)
  if spinner.start == 0 then
    style.reveal_top(spinner.buf)
  end
  if not timer then
    local interval = require("aide.config").view().spinner_interval
    timer = assert(vim.uv.new_timer())
    timer:start(interval, interval, vim.schedule_wrap(spin))
  end
  return true
end

---The next frame shows the new text.
---@param spinner aide.Spinner
function M.update(spinner)
  spinners[spinner.id] = spinners[spinner.id] and spinner
end

---@param spinner aide.Spinner
function M.hide(spinner)
  if spinners[spinner.id] and api.nvim_buf_is_valid(spinner.buf) then
    api.nvim_buf_del_extmark(spinner.buf, namespace, spinner.id)
    style.reveal_top(spinner.buf)
  end
  spinners[spinner.id] = nil
  if timer and not next(spinners) then
    timer:close()
    timer = nil
  end
end

function M.clear()
  vim.tbl_map(M.hide, spinners)
end

return M
