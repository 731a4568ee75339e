-- Floats that show a list, a diff, a report or a question.
local api = vim.api
local frame = require("aide.frame")
local keys = require("aide.keys")
local pane = require("aide.pane")

---@class aide.Panel
---@field name string
---@field title string
---@field last? table a patch of its last rows
---@field show "focus"|"aside"|"refresh"
---@field keys? { name: string, label: string, op: string }[]
---@field question? integer the waiting item whose body it shows
---@field aside? boolean kept by a refresh
---@field editable? boolean
---@field transient? boolean
---@field below? [string, string][][]

local M = {}

---@type table<string, aide.Panel>
local panels = {}
---The question last shown. It outlives its window, and so do the user's edits to it.
---@type { item: integer, buf: integer, whole?: boolean, on_top: boolean }?
local asked

local namespace = api.nvim_create_namespace("aide.panel")

---@return { item: integer, text: string, whole: boolean }?
function M.question()
  if asked and api.nvim_buf_is_loaded(asked.buf) then
    local lines = api.nvim_buf_get_lines(asked.buf, 0, -1, true)
    return { item = asked.item, text = table.concat(lines, "\n"), whole = asked.whole }
  end
end

---@param panel aide.Panel
---@param buf integer
local function draw_below(panel, buf)
  api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  api.nvim_buf_set_extmark(buf, namespace, api.nvim_buf_line_count(buf) - 1, 0, { virt_lines = panel.below })
end

---@param panel aide.Panel
---@param buf integer
local function take_question(panel, buf)
  if (M.question() or {}).item ~= panel.question then
    -- It goes to the half of the screen in which the user is not typing.
    local cursor_row = vim.fn.win_screenpos(0)[1] + vim.fn.winline()
    asked = { item = panel.question, buf = buf, on_top = cursor_row > vim.o.lines / 2 }
    -- A change with no undo levels forgets the question before.
    vim.bo[buf].modifiable, vim.bo[buf].undolevels = true, -1
    api.nvim_buf_set_text(buf, 0, 0, 0, 0, { "" })
    vim.bo[buf].modifiable, vim.bo[buf].undolevels = panel.editable, 1000
  end
  draw_below(panel, buf)
  local group = api.nvim_create_augroup("aide.question", {})
  api.nvim_create_autocmd({ "TabEnter", "VimResized" }, {
    group = group,
    callback = vim.schedule_wrap(function()
      local shown = panels[panel.name]
      if shown and M.is_open(shown) and vim.fn.getcmdwintype() == "" then
        if not frame.find(shown.name) then
          M.close(shown)
        end
        M.show(vim.tbl_extend("force", shown, { show = "aside" }))
      end
    end),
  })
  api.nvim_create_autocmd({ "TextChanged", "TextChangedI" }, {
    group = group,
    buffer = buf,
    callback = function()
      M.show(vim.tbl_extend("force", panel, { show = "refresh" }))
    end,
  })
end

---@return aide.Spot?
function M.under_cursor()
  local panel, found = panels[require("aide.buffer").pane(0)], nil
  for _, from in ipairs(panel and pane.get(panel.name).spots or {}) do
    found = from.row < vim.fn.line(".") and from.spot or found
  end
  return found
end

---@param which { name: string }
---@return boolean
function M.is_open(which)
  return #vim.fn.win_findbuf(panels[which.name] and pane.get(which.name).buf or -1) > 0
end

---@param which { name: string }
function M.close(which)
  if panels[which.name] then
    frame.hide(which.name)
  end
  panels[which.name] = nil
end

---Binds a float's keys, and the one that closes it.
---@param buf integer
---@param place string
---@param offered { name: string, label: string }[]
---@param press fun(key: table)
---@param close function
---@return [string, string][] hint
function M.bind(buf, place, offered, press, close)
  local actions, labels = { close = close }, {}
  for _, key in ipairs(offered) do
    actions[key.name] = function()
      press(key)
    end
    if key.label ~= "" then
      table.insert(labels, { key.name, key.label })
    end
  end
  table.insert(labels, { "close", "close" })
  keys.bind(buf, place, actions)
  return keys.hint(place, labels)
end

---Lifts a float off the chat's input, and shortens it where it must.
---@param place vim.api.keyset.win_config
local function spare_input(place)
  local input = frame.find("chat-input")
  if not input then
    return
  end
  local top, left = unpack(api.nvim_win_get_position(input))
  if left + api.nvim_win_get_width(input) > place.col and top > 2 then
    place.height = math.min(place.height, top - 2)
    place.row = math.min(place.row, top - 2 - place.height)
  end
end

---@param panel aide.Panel
function M.show(panel)
  if panel.last then
    pane.patch(panel.last)
    panel.last = nil
  end
  local buf, win = pane.get(panel.name).buf, frame.find(panel.name)
  if panel.show == "refresh" and not win then
    return
  end
  panel.aside = panel.show == "aside" or panel.show == "refresh" and (panels[panel.name] or {}).aside
  panels[panel.name] = panel
  if panel.question then
    take_question(panel, buf)
  end
  local aside, rows, columns = panel.aside or panel.question, vim.o.lines - vim.o.cmdheight - 1, vim.o.columns
  local hint = M.bind(buf, "panel", panel.keys or {}, function(key)
    require("aide.command").key(key.op)
  end, function()
    M.close(panel)
  end)
  local place = {
    relative = "editor",
    width = math.max(math.min(aside and 64 or 100, columns - 4), 1),
    height = math.max(rows - 2, 1),
    row = 0,
    col = 0,
    border = "rounded",
    title = " " .. panel.title .. " ",
    footer = #hint > 0 and hint or "",
    footer_pos = "right",
    zindex = panel.question and 65 or 55, -- no message may cover what is to be approved
  }
  if win then
    frame.move(win, place)
  else
    win = api.nvim_open_win(buf, false, place)
    frame.dress(win, { conceallevel = 2, concealcursor = "nc" })
    api.nvim_win_set_cursor(win, { 1, 0 })
  end
  local counted = math.min(api.nvim_buf_line_count(buf), rows) - 1
  local needed = api.nvim_win_text_height(win, { end_row = counted }).all + #(panel.below or {})
  if #pane.get(panel.name).folds == 0 then -- which need room to open
    place.height = math.min(needed, place.height)
  end
  place.row = math.floor((rows - place.height - 2) / (aside and 1 or 2))
  if panel.question and asked and asked.on_top then
    place.row = 0
  end
  place.col = math.floor((columns - place.width - 2) / (aside and 1 or 2))
  if aside then
    spare_input(place)
  end
  frame.move(win, place)
  if panel.question and asked then
    asked.whole = needed <= api.nvim_win_get_height(win)
  end
  if panel.question and needed == place.height then
    api.nvim_win_call(win, function()
      vim.fn.winrestview({ topline = 1, skipcol = 0 })
    end)
  end
  if panel.transient then
    require("aide.transient").watch(panel)
  end
  if panel.show == "focus" then
    pane.fold(win, pane.get(panel.name).folds, true)
    api.nvim_set_current_win(win)
  end
end

---Puts the cursor on an item.
---@param target { name: string, item: integer }
function M.reveal(target)
  local win = frame.find(target.name)
  for _, from in ipairs(win and pane.get(target.name).spots or {}) do
    if win and from.spot.item == target.item then
      return api.nvim_win_set_cursor(win, { from.row + 1, 0 })
    end
  end
end

function M.clear()
  asked = nil
  vim.tbl_map(M.close, panels)
end

return M
