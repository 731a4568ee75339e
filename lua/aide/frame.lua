-- aide's own windows. They are found by their buffers each time, since the user may close or reuse any of them.
local api = vim.api
local pane = require("aide.pane")
local style = require("aide.style")

local M = {}

---@param win integer
function M.close(win)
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
function M.find(name)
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
      M.close(win)
    end
  end
end

---Sets an option for this buffer in this window alone. A window of one row has no room for a winbar.
---@param win integer
---@param option string
---@param value any
function M.set(win, option, value)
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
    M.set(win, option, value)
  end
end

---@param buf integer
---@param options table as the `show` option
---@return integer win
function M.split(buf, options)
  local sideways = options.side == "left" or options.side == "right"
  return api.nvim_open_win(buf, false, {
    split = options.side,
    win = -1,
    width = sideways and style.cells(options.width, vim.o.columns) or nil,
    height = not sideways and style.cells(options.height, vim.o.lines) or nil,
  })
end

---Opens a split, or a float where the windows leave no room for one.
---@param buf integer
---@param options table as the `show` option
---@return integer win
function M.split_or_float(buf, options)
  local fits, win = pcall(M.split, buf, options)
  if fits then
    return win
  end
  local height = math.max(math.floor(vim.o.lines / 2) - 2, 2)
  local place =
    { relative = "editor", row = 0, col = 0, width = vim.o.columns - 2, height = height, border = "rounded" }
  return api.nvim_open_win(buf, false, place)
end

return M
