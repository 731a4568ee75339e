-- Closes a panel that the user has moved on from.
local api = vim.api

local M = {}

---Closes it at the user's next move or insert outside of it.
---@param panel { name: string }
function M.watch(panel)
  local win = require("aide.frame").find(panel.name)
  local function position()
    return { api.nvim_get_current_win(), api.nvim_win_get_cursor(0) }
  end
  local began = position()
  api.nvim_create_autocmd({ "CursorMoved", "InsertEnter" }, {
    group = api.nvim_create_augroup("aide.transient." .. panel.name, {}),
    callback = function(event)
      if not win or not api.nvim_win_is_valid(win) then
        return true
      end
      local stayed = event.event == "CursorMoved" and vim.deep_equal(began, position())
      if not stayed and api.nvim_win_get_config(0).relative == "" then
        require("aide.panel").close(panel)
        return true
      end
    end,
  })
end

return M
