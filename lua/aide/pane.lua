-- The text of aide's own buffers. The host has the original, so any of them can be wiped and made again.
local api = vim.api
local highlight = require("aide.highlight")

---@class aide.Pane
---@field buf integer
---@field marks string[] by line
---@field painted table<integer, true> the lines whose marks are laid
---@field folds [integer, integer][]
---@field spots? { row: integer, spot: aide.Spot }[] what waits from each of these rows on
---@field whole boolean false while it waits for the host to send it again
---@field rendered? boolean whether render-markdown.nvim draws it
---@field render_due? boolean
---@field dressed? boolean whether it has its keys

local M = {}

---@type table<string, aide.Pane>
local panes = {}
---The panes of conversations. They come a few rows at a time, and a cursor at their end stays there.
local GROWING = { chat = true, answer = true, show = true }
---@type table<string, true>
local lost = {}

---Makes a scratch buffer, or adopts one of that name, such as a session leaves.
---@param name string
---@return integer buf
function M.scratch(name)
  local buf = vim.fn.bufadd("aide://" .. name)
  local options = vim.bo[buf]
  options.buftype, options.swapfile, options.modeline, options.bufhidden = "nofile", false, false, "hide"
  if not api.nvim_buf_is_loaded(buf) then
    local ignored = vim.o.eventignore
    vim.o.eventignore = "all" -- there is no file to read or to guess a type from
    pcall(vim.fn.bufload, buf)
    vim.o.eventignore = ignored
  end
  options.buflisted = false
  return require("aide.buffer").own(buf)
end

---@param name string
---@return aide.Pane
function M.get(name)
  if panes[name] and api.nvim_buf_is_loaded(panes[name].buf) then
    return panes[name]
  end
  local buf = M.scratch(name)
  local pane = { buf = buf, marks = {}, painted = {}, folds = {}, whole = not lost[name] }
  panes[name] = pane
  vim.bo[buf].undolevels, vim.bo[buf].modifiable = -1, false
  highlight.attach(pane)
  api.nvim_create_autocmd("BufUnload", {
    buffer = buf,
    once = true,
    callback = function()
      panes[name], lost[name] = nil, (#pane.marks > 0 or not pane.whole) and GROWING[name] or nil
      highlight.detach(pane)
      vim.schedule(function() -- `:edit` leaves it on show, and empty
        if api.nvim_buf_is_loaded(buf) then
          M.get(name)
        end
      end)
    end,
  })
  if lost[name] then
    lost[name] = nil
    require("aide.host").notify("command", { op = "repaint", pane = name })
  end
  return pane
end

---@param win integer
---@param folds [integer, integer][]
---@param only boolean whether to drop the others
function M.fold(win, folds, only)
  if (#folds > 0 or only) and vim.wo[win].foldmethod == "manual" then
    api.nvim_win_call(win, function()
      if only and vim.w.aide_folded then
        vim.cmd.normal({ "zE", bang = true })
      end
      for _, fold in ipairs(folds) do
        vim.cmd.fold({ range = { fold[1] + 1, fold[2] } })
        vim.w.aide_folded = true
      end
    end)
  end
end

---The column is a real one: with 'virtualedit' a huge one would stay, and Neovim's drawing would overflow and hang.
---@param win integer
function M.to_end(win)
  local buf = api.nvim_win_get_buf(win)
  api.nvim_win_set_cursor(win, { api.nvim_buf_line_count(buf), #api.nvim_buf_get_lines(buf, -2, -1, true)[1] })
end

---@param pane aide.Pane
---@param win integer
---@return boolean
local function at_end(pane, win)
  local last, fold = api.nvim_buf_line_count(pane.buf), pane.folds[#pane.folds]
  return api.nvim_win_get_cursor(win)[1] >= (fold and fold[2] == last and fold[1] + 1 or last)
end

---@class aide.Patch
---@field name string
---@field from integer
---@field lines? string[]
---@field marks? string[]
---@field folds? [integer, integer][]
---@field spots? table[]

---render-markdown.nvim notices changes in the current buffer alone, and drops calls that come within 100 ms.
---@param pane aide.Pane
local function render_soon(pane)
  pane.render_due = true
  vim.defer_fn(function()
    pane.render_due = false
    pcall(require("render-markdown").render, { buf = pane.buf })
  end, 150)
end

---Replaces a pane's rows from one on.
---@param patch aide.Patch
function M.patch(patch)
  local pane, from, folds = M.get(patch.name), patch.from, patch.folds or {}
  pane.whole = pane.whole or from == 0
  if not pane.whole then
    return
  end
  local windows, following, cursors = vim.fn.win_findbuf(pane.buf), {}, {}
  for _, win in ipairs(windows) do
    following[win], cursors[win] =
      GROWING[patch.name] and (from == 0 or at_end(pane, win)), api.nvim_win_get_cursor(win)
  end
  if from == 0 then
    pane.spots = patch.spots
  end
  highlight.replace(pane, from, patch.marks or {})
  vim.bo[pane.buf].modifiable = true
  api.nvim_buf_set_lines(pane.buf, from, -1, false, patch.lines or {})
  vim.bo[pane.buf].modifiable = false
  while #pane.folds > 0 and pane.folds[#pane.folds][1] >= from do
    table.remove(pane.folds)
  end
  vim.list_extend(pane.folds, folds)
  for _, win in ipairs(windows) do
    M.fold(win, folds, from == 0)
    if following[win] then
      M.to_end(win)
    elseif from == 0 then
      api.nvim_win_set_cursor(win, { math.min(cursors[win][1], api.nvim_buf_line_count(pane.buf)), 0 })
    end
  end
  if pane.rendered and not pane.render_due then
    render_soon(pane)
  end
end

return M
