-- Plays a model's keys in another Neovim, which has none of the user's mappings, registers or files.
local M = {}

local TIMEOUT_MS = 5000
local OPTIONS = { "shiftwidth", "tabstop", "expandtab", "textwidth", "iskeyword" }

---@param edit { buf: integer, lines: string[], cursor: { row: integer, col: integer }, keys: string, options?: table }
---@param _ function
---@param done fun(failure?: string, lines?: string[])
---@return function cancel
function M.play(edit, _, done)
  edit.options = {}
  for _, name in ipairs(OPTIONS) do
    edit.options[name] = vim.bo[edit.buf][name]
  end
  local argv = { vim.v.progpath, "--clean", "-n", "-m", "-l", require("aide").root .. "/lua/aide/scratch.lua" }
  local child = vim.system(argv, { stdin = vim.mpack.encode(edit), timeout = TIMEOUT_MS }, function(result)
    if result.code == 0 and result.signal == 0 then
      done(nil, vim.mpack.decode(result.stdout))
    else
      done(result.code == 1 and result.stdout or "the keys took too long")
    end
  end)
  return function()
    child:kill("sigkill")
  end
end

return M
