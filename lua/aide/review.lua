-- Proposals in the user's buffers, and the keys that exist while they wait.
local api = vim.api
local command = require("aide.command")
local hunk = require("aide.hunk")
local keys = require("aide.keys")
local redraw = require("aide.state").redraw

---@class aide.Shown
---@field mark integer
---@field spot aide.Spot

---@class aide.Review
---@field shown aide.Shown[] in the order of the buffer
---@field hinted { item: integer, row: integer }? where the keys were last shown
---@field unfolded table<integer, true> the items whose folds have been opened once
---@field theirs table<string, table|false> the user's own mapping of each key
---@field timer uv.uv_timer_t
---@field group integer

local M = {}

---@type table<integer, aide.Review>
local reviews = {}

local SETTLE_MS = 150
local HINT_EVERY_ROWS = 20

---@return aide.Shown? shown the hunk nearest to the cursor
---@return integer distance in lines
local function nearest()
  local buf, line = api.nvim_get_current_buf(), vim.fn.line(".")
  local best, least = nil, math.huge
  for _, shown in ipairs(reviews[buf] and reviews[buf].shown or {}) do
    local first, last = hunk.lines(buf, shown.mark)
    local distance = math.max(first - line, line - last, 0)
    if distance < least then
      best, least = shown, distance
    end
  end
  return best, least
end

---@return aide.Spot?
function M.under_cursor()
  local shown, distance = nearest()
  return shown and distance == 0 and shown.spot or nil
end

---@param shown aide.Shown
local function go_to(shown)
  vim.cmd.normal({ hunk.lines(0, shown.mark) .. "Gzv", bang = true })
end

---@param step 1|-1
local function jump(step)
  local all, line = reviews[api.nvim_get_current_buf()].shown, vim.fn.line(".")
  local from, to = step == 1 and 1 or #all, step == 1 and #all or 1
  for i = from, to, step do
    if (hunk.lines(0, all[i].mark) - line) * step > 0 then
      return go_to(all[i])
    end
  end
  return all[from] and go_to(all[from])
end

---Answers the nearest hunk, or goes to it when it cannot be seen.
---@param op string
---@return function
local function answer_hunk(op)
  return function()
    local shown, review = nearest(), reviews[api.nvim_get_current_buf()]
    if not shown then
      return
    end
    local first, last = hunk.lines(0, shown.mark)
    if last < vim.fn.line("w0") or first > vim.fn.line("w$") or vim.fn.foldclosed(first) ~= -1 then
      return go_to(shown)
    end
    command.key(op, { at = shown.spot })
    -- A second press may come before the host has redrawn.
    review.shown = vim.tbl_filter(function(other)
      return other ~= shown
    end, review.shown)
    jump(1)
  end
end

---@param act fun(spot: aide.Spot)
---@return function
local function on_change(act)
  return function()
    local shown = nearest()
    return shown and act({ item = shown.spot.item, file = shown.spot.file })
  end
end

---@param op string
---@return function
local function send(op)
  return on_change(function(spot)
    command.key(op, { at = spot })
  end)
end

local actions = {
  accept = answer_hunk("accept_at"),
  reject = answer_hunk("reject_at"),
  both = answer_hunk("both_at"),
  accept_all = send("accept_at"),
  reject_all = send("reject_at"),
  diff = send("changes"),
  refine = on_change(function(spot)
    command.ask_and_send("Refine", vim.tbl_extend("force", require("aide.capture").input("refine"), { at = spot }))
  end),
  next = function()
    jump(1)
  end,
  previous = function()
    jump(-1)
  end,
}

---@param buf integer
local function finish(buf)
  local review = reviews[buf]
  reviews[buf] = nil
  review.timer:close()
  api.nvim_del_augroup_by_id(review.group)
  if not api.nvim_buf_is_valid(buf) then
    return
  end
  api.nvim_buf_clear_namespace(buf, hunk.namespace, 0, -1)
  api.nvim_buf_call(buf, function()
    for key, theirs in pairs(review.theirs) do
      -- A mapping that was made meanwhile, as when a language server attaches, stays.
      if vim.startswith(vim.fn.maparg(key, "n", false, true).desc or "", "aide: ") then
        pcall(api.nvim_buf_del_keymap, buf, "n", key)
        if theirs then
          vim.fn.mapset(theirs)
        end
      end
    end
  end)
end

---@param buf integer
---@return aide.Review
local function begin(buf)
  local group, timer, theirs = api.nvim_create_augroup("aide.review." .. buf, {}), assert(vim.uv.new_timer()), {}
  api.nvim_buf_call(buf, function()
    for name in pairs(actions) do
      for _, key in ipairs(keys.of("review", name)) do
        local mapping = vim.fn.maparg(key, "n", false, true)
        theirs[key] = mapping.buffer == 1 and mapping
      end
    end
  end)
  keys.bind(buf, "review", actions)
  local settled = vim.schedule_wrap(function()
    redraw(buf)
  end)
  local function changed()
    timer:start(SETTLE_MS, 0, settled)
  end
  api.nvim_create_autocmd({ "TextChanged", "TextChangedI" }, { group = group, buffer = buf, callback = changed })
  api.nvim_create_autocmd("WinResized", { group = group, callback = changed })
  api.nvim_create_autocmd("BufUnload", {
    group = group,
    buffer = buf,
    callback = function()
      finish(buf)
    end,
  })
  return { shown = {}, unfolded = {}, theirs = theirs, timer = timer, group = group }
end

---A closed fold would hide a hunk. One that the user closes again stays closed.
---@param buf integer
---@param hunks aide.Hunk[]
local function unfold(buf, hunks)
  local unfolded = reviews[buf].unfolded
  local fresh = vim.tbl_filter(function(one)
    return not unfolded[one.spot.item]
  end, hunks)
  for _, win in ipairs(vim.fn.win_findbuf(buf)) do
    api.nvim_win_call(win, function()
      for _, one in ipairs(fresh) do
        unfolded[one.spot.item] = true
        if vim.fn.foldclosed(one.stop) ~= -1 then
          vim.cmd.foldopen({ range = { one.stop }, bang = true })
        end
      end
    end)
  end
end

---@param drawing { buf: integer, tick: integer, first: boolean, last: boolean, hunks?: aide.Hunk[] }
function M.draw(drawing)
  local buf, hunks = drawing.buf, drawing.hunks or {}
  if #hunks == 0 or not api.nvim_buf_is_loaded(buf) then
    return reviews[buf] and finish(buf)
  end
  reviews[buf] = reviews[buf] or begin(buf)
  local review = reviews[buf]
  if drawing.first then
    api.nvim_buf_clear_namespace(buf, hunk.namespace, 0, -1)
    review.shown, review.hinted = {}, nil
  end
  for _, one in ipairs(hunks) do
    local hinted = review.hinted
    local with_keys = not hinted or hinted.item ~= one.spot.item or one.start - hinted.row > HINT_EVERY_ROWS
    review.hinted = with_keys and { item = one.spot.item, row = one.stop } or hinted
    table.insert(review.shown, { mark = hunk.draw(buf, one, with_keys), spot = one.spot })
  end
  unfold(buf, hunks)
  if drawing.last and drawing.tick ~= api.nvim_buf_get_changedtick(buf) then
    redraw(buf)
  end
end

function M.clear()
  vim.tbl_map(finish, vim.tbl_keys(reviews))
end

return M
