-- `<Plug>(aide-edit)`: an operator, which `.` repeats.
local api = vim.api
local capture = require("aide.capture")
local command = require("aide.command")

local M = {}

local namespace = api.nvim_create_namespace("aide.operator")

---Set from the mapping's key until its motion has ended. A repeat has none.
---@type { visual: boolean, motion: string }?
local begun
---@type string?
local instruction
local to_line_ends, rehearsing = false, false

local function forget()
  begun = nil
  vim.on_key(nil, namespace)
end

---@return string keys
function M.begin()
  local mine = { visual = api.nvim_get_mode().mode:find("^[vV\22]") ~= nil, motion = "" }
  mine.motion = not mine.visual and vim.v.count > 0 and tostring(vim.v.count) or ""
  begun, to_line_ends = mine, mine.visual and vim.fn.winsaveview().curswant == vim.v.maxcol
  vim.o.operatorfunc = "v:lua.require'aide.operator'.apply"
  local first = true
  vim.on_key(function(_, typed)
    mine.motion, first = mine.motion .. (first and "" or typed), false
  end, namespace)
  api.nvim_create_autocmd("SafeState", { once = true, callback = forget }) -- the motion may be given up
  return "g@"
end

---An input window in which the user typed has taken over `.`, so the operator is given again, to no effect.
---@param win integer
---@param cursor integer[] where it was first given
---@param keys string
local function take_back_repeat(win, cursor, keys)
  rehearsing = true
  pcall(api.nvim_win_call, win, function()
    local view = vim.fn.winsaveview()
    api.nvim_win_set_cursor(0, cursor)
    pcall(vim.cmd.normal, { keys, mods = { silent = true } })
    vim.fn.winrestview(view)
  end)
  rehearsing = false
end

---@param kind "line"|"char"|"block"
function M.apply(kind)
  local given = begun
  forget()
  if rehearsing then
    return
  end
  local range = capture.operated(kind, given ~= nil and given.visual, to_line_ends)
  local input = capture.input("edit", range, true)
  if not given and instruction then
    input.text = instruction
    command.send(input)
    return
  end
  local win, cursor, returned = api.nvim_get_current_win(), api.nvim_win_get_cursor(0), false
  instruction = nil
  command.ask_and_send("Edit", input, function()
    instruction = input.text
    if returned and given then
      local keys = given.visual and "gvg@" or "g@" .. (given.motion == "" and "_" or given.motion)
      api.nvim_create_autocmd("SafeState", {
        callback = function()
          if api.nvim_get_mode().mode == "n" then
            vim.schedule(function() -- an autocommand cannot change what `.` repeats
              take_back_repeat(win, cursor, keys)
            end)
            return true
          end
        end,
      })
    end
  end)
  returned = true
end

return M
