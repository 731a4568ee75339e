-- A conversation pane over its input pane, in a split or a float. Windows are found by their
-- buffers each time, since the user may close or reuse any of them.
local api = vim.api
local pane = require("aide.pane")
local style = require("aide.style")

local M = {}

---@type table<string, string>
local statuses = {}
---@type table<string, table>
local floats = {}

---@param win integer
local function close(win)
  local tab = api.nvim_win_get_tabpage(win)
  local number = api.nvim_tabpage_get_number(tab)
  if number ~= vim.fn.tabpagenr() and vim.fn.win_getid(vim.fn.tabpagewinnr(number), number) == win then
    api.nvim_tabpage_set_win(tab, api.nvim_tabpage_list_wins(tab)[1]) -- or Neovim may keep the closed one, and crash
  end
  if not pcall(api.nvim_win_close, win, true) and api.nvim_win_is_valid(win) then -- the last window
    vim.wo[win].winfixbuf = false
    api.nvim_win_set_buf(win, api.nvim_create_buf(true, false))
  end
end

---@param name string
---@return integer? win in this tab page
function M.window(name)
  for _, win in ipairs(api.nvim_tabpage_list_wins(0)) do
    if api.nvim_buf_get_name(api.nvim_win_get_buf(win)) == "aide://" .. name then
      return win
    end
  end
end

---@param win integer
---@return boolean
function M.floating(win)
  return api.nvim_win_get_config(win).relative ~= ""
end

---Moves a float, unless the user has made a split or a tab of it.
---@param win integer
---@param place vim.api.keyset.win_config
function M.move(win, place)
  if M.floating(win) then
    api.nvim_win_set_config(win, place)
  end
end

---Closes a pane's windows in every tab page.
---@param name string
function M.hide(name)
  for _, win in ipairs(vim.fn.win_findbuf(pane.get(name).buf)) do
    if api.nvim_win_is_valid(win) then
      close(win)
    end
  end
end

---Sets an option for this buffer in this window alone. A window of one row has no room for a winbar.
---@param win integer
---@param option string
---@param value any
local function set(win, option, value)
  if option ~= "winbar" or value == "" or api.nvim_win_get_height(win) > 1 or vim.wo[win].winbar ~= "" then
    api.nvim_set_option_value(option, value, { win = win, scope = "local" })
  end
end

---Gives a window the options of aide's own.
---@param win integer
---@param extra? table<string, any>
function M.dress(win, extra)
  local options = {
    wrap = true,
    linebreak = true,
    breakindent = true,
    smoothscroll = true,
    scrolloff = 0,
    virtualedit = "none",
    number = false,
    relativenumber = false,
    list = false,
    spell = false,
    cursorline = false,
    signcolumn = "no",
    foldcolumn = "0",
    statuscolumn = "",
    colorcolumn = "",
    foldmethod = "manual",
    foldenable = true,
    foldlevel = 0,
    foldtext = "",
    fillchars = "eob: ,fold: ",
    winhighlight = "Folded:AideTool",
    winbar = "",
  }
  for option, value in pairs(vim.tbl_extend("force", options, extra or {})) do
    set(win, option, value)
  end
end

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
  set(win, "statusline", " " .. vim.trim(line):gsub("%%", "%%%%"))
end

---@param status { name: string, text: string }
function M.status(status)
  statuses[status.name] = status.text
  for _, win in ipairs(vim.fn.win_findbuf(pane.get(status.name).buf)) do
    set(win, "winbar", winbar(status.name))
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
  close(win)
end

---@param name string
function M.close(name)
  for _, part in ipairs({ name .. "-input", name }) do
    local win = M.window(part)
    if win then
      close_and_return(win)
    end
  end
end

---@param buf integer
---@param options table as the `show` option
---@return integer win
local function split(buf, options)
  local sideways = options.side == "left" or options.side == "right"
  return api.nvim_open_win(buf, false, {
    split = options.side,
    win = -1,
    width = sideways and style.cells(options.width, vim.o.columns) or nil,
    height = not sideways and style.cells(options.height, vim.o.lines) or nil,
  })
end

---@param name string
---@param win integer
local function dress_conversation(name, win)
  M.dress(win, { winfixwidth = true, conceallevel = 2, concealcursor = "nc", winbar = winbar(name) })
  pane.fold(win, pane.get(name).folds, true)
  pane.to_end(win)
end

---Opens a split, or a float where the windows leave no room for one.
---@param buf integer
---@param options table as the `show` option
---@return integer win
function M.split_or_float(buf, options)
  local fits, win = pcall(split, buf, options)
  if fits then
    return win
  end
  local height = math.max(math.floor(vim.o.lines / 2) - 2, 2)
  local place =
    { relative = "editor", row = 0, col = 0, width = vim.o.columns - 2, height = height, border = "rounded" }
  return api.nvim_open_win(buf, false, place)
end

---Opens a conversation in a split with no input pane.
---@param name string
---@param buf integer
---@param options table as the `show` option
---@return integer win
function M.open_alone(name, buf, options)
  local win = M.split_or_float(buf, options)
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
    win = split(buf, place.split)
    lower = api.nvim_open_win(input, false, { split = "below", win = win, height = place.input_height })
  end
  dress_conversation(name, win)
  M.dress(lower, { winfixwidth = true, winfixheight = true })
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
  return win
end

---Goes from a conversation to a row of the user's buffer.
---@param target { name: string, buf: integer, row: integer }
function M.leave(target)
  local from = M.window(target.name)
  if from and M.floating(from) then
    M.close(target.name)
  end
  local win = vim.fn.win_findbuf(target.buf)[1]
  if win then
    api.nvim_set_current_win(win)
    api.nvim_win_set_cursor(win, { math.min(target.row + 1, api.nvim_buf_line_count(target.buf)), 0 })
  end
end

api.nvim_create_autocmd("VimResized", {
  callback = function()
    for name in pairs(floats) do
      local win, lower = M.window(name), M.window(name .. "-input")
      if win and lower then
        local above, below = float_places(name)
        M.move(win, above)
        M.move(lower, below)
      end
    end
  end,
})

return M
