-- A conversation pane over its input pane, in a split or a float.
local api = vim.api
local frame = require("aide.frame")
local pane = require("aide.pane")
local style = require("aide.style")

local M = {}

---@type table<string, string>
local statuses = {}
---@type table<string, table>
local floats = {}

---@param name string
---@return string
local function winbar(name)
  return "%#AideStatus# %<" .. (statuses[name] or "aide"):gsub("%%", "%%%%")
end

---Shows as many of the keys as fit.
---@param win integer
---@param hint [string, string][] keys and labels in turn
local function hint_below(win, hint)
  local line = ""
  for i = 1, #hint, 2 do
    local longer = line .. hint[i][1] .. hint[i + 1][1]
    line = vim.fn.strdisplaywidth(longer) <= api.nvim_win_get_width(win) and longer or line
  end
  frame.set(win, "statusline", " " .. vim.trim(line):gsub("%%", "%%%%"))
end

---@param status { name: string, text: string }
function M.status(status)
  statuses[status.name] = status.text
  for _, win in ipairs(vim.fn.win_findbuf(pane.get(status.name).buf)) do
    frame.set(win, "winbar", winbar(status.name))
  end
end

---@param name string
---@return vim.api.keyset.win_config upper
---@return vim.api.keyset.win_config lower
local function float_places(name)
  local options, input_height = floats[name].options, floats[name].input_height
  local border = options.border == "none" and 0 or 2
  local rows, columns = vim.o.lines - vim.o.cmdheight - 1, vim.o.columns
  local width =
    math.min(style.cells(options.width, columns), floats[name].aside and math.floor(columns / 2) or columns - 4)
  local height = math.max(style.cells(options.height, rows) - input_height - 2 * border, 2)
  local upper = {
    relative = "editor",
    row = math.max(math.floor((rows - height - input_height - 2 * border) / 2), 0),
    col = math.floor((columns - width - border) / (floats[name].aside and 1 or 2)),
    width = math.max(width, 1),
    height = height,
    border = options.border,
  }
  return upper, vim.tbl_extend("force", upper, { row = upper.row + height + border, height = input_height })
end

---Ends Insert mode, which lasts until this call has returned and would then move the cursor of another window.
local function stop_typing()
  if api.nvim_get_mode().mode:find("^[iR]") then
    local win, view = api.nvim_get_current_win(), vim.fn.winsaveview()
    api.nvim_create_autocmd("InsertLeave", {
      once = true,
      callback = function()
        if api.nvim_get_current_win() == win then
          vim.fn.winrestview(view)
        end
      end,
    })
  end
  vim.cmd.stopinsert()
end

---Closes a conversation's window. The cursor returns to where the user was, not to any neighbour.
---@param win integer
local function close_and_return(win)
  if win == api.nvim_get_current_win() then
    local back = require("aide.capture").window()
    if back and api.nvim_win_get_tabpage(back) == api.nvim_get_current_tabpage() then
      api.nvim_set_current_win(back)
    end
    stop_typing()
  end
  frame.close(win)
end

---@param name string
function M.close(name)
  for _, part in ipairs({ name .. "-input", name }) do
    local win = frame.find(part)
    if win then
      close_and_return(win)
    end
  end
end

---@param name string
---@param win integer
local function dress_conversation(name, win)
  frame.dress(win, { winfixwidth = true, conceallevel = 2, concealcursor = "nc", winbar = winbar(name) })
  pane.fold(win, pane.get(name).folds, true)
  pane.to_end(win)
end

---Opens a conversation in a split with no input pane.
---@param name string
---@param buf integer
---@param options table as the `show` option
---@return integer win
function M.open_alone(name, buf, options)
  local win = frame.split_or_float(buf, options)
  dress_conversation(name, win)
  return win
end

---@class aide.Placement
---@field split? table as the `chat` option
---@field float? table as the `answer` option
---@field aside? boolean keeps a float off the left half, where the user types
---@field input_height integer
---@field hint [string, string][]
---@field input_hint [string, string][]

---@param name string
---@param buf integer
---@param input integer
---@param place aide.Placement
---@return integer win of the conversation
function M.open(name, buf, input, place)
  M.close(name)
  local win, lower
  if place.float then
    floats[name] = { options = place.float, input_height = place.input_height, aside = place.aside }
    local above, below = float_places(name)
    if above.border ~= "none" and #place.hint > 0 then
      below.footer, below.footer_pos = place.hint, "right"
    end
    lower, win = api.nvim_open_win(input, false, below), api.nvim_open_win(buf, false, above) -- <C-w>w takes the newer
  else
    win = frame.split(buf, place.split)
    lower = api.nvim_open_win(input, false, { split = "below", win = win, height = place.input_height })
  end
  dress_conversation(name, win)
  frame.dress(lower, { winfixwidth = true, winfixheight = true })
  if not place.float then
    hint_below(win, place.hint)
    hint_below(lower, place.input_hint)
  end
  api.nvim_create_autocmd("WinClosed", {
    pattern = { tostring(win), tostring(lower) },
    callback = vim.schedule_wrap(function()
      for _, other in ipairs({ win, lower }) do
        if api.nvim_win_is_valid(other) and require("aide.buffer").conversation(api.nvim_win_get_buf(other)) then
          close_and_return(other)
        end
      end
    end),
    once = true,
  })
  api.nvim_create_autocmd("BufWinLeave", { -- as when a picker opens a file in the conversation's window
    group = api.nvim_create_augroup("aide.layout." .. name, {}),
    buffer = buf,
    callback = vim.schedule_wrap(function()
      if vim.fn.getcmdwintype() == "" and not frame.find(name) then
        M.close(name)
      end
    end),
  })
  return win
end

---A float would cover the place that the user goes to; a split stays.
---@param name string
function M.close_float(name)
  local win = frame.find(name)
  if win and frame.floating(win) then
    M.close(name)
  end
end

---Goes from a conversation to a row of the user's buffer.
---@param target { name: string, buf: integer, row: integer }
function M.leave(target)
  M.close_float(target.name)
  local win = vim.fn.win_findbuf(target.buf)[1]
  if win then
    api.nvim_set_current_win(win)
    api.nvim_win_set_cursor(win, { math.min(target.row + 1, api.nvim_buf_line_count(target.buf)), 0 })
  end
end

api.nvim_create_autocmd("VimResized", {
  callback = function()
    for name in pairs(floats) do
      local win, lower = frame.find(name), frame.find(name .. "-input")
      if win and lower then
        local above, below = float_places(name)
        frame.move(win, above)
        frame.move(lower, below)
      end
    end
  end,
})

return M
