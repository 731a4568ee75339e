-- Choices that the host puts to the user.
local M = {}

---@param choice { title: string, labels: string[] }
---@param _ function
---@param done fun(failure?: string, index?: integer)
function M.one(choice, _, done)
  -- Neovim's own picker waits for its answer, which must not hold up the host's other calls.
  vim.schedule(function()
    vim.ui.select(choice.labels, { prompt = choice.title }, function(_, index)
      done(nil, index)
    end)
  end)
end

return M
