-- The keys of `keymaps = true`.
local M = {}

local OPS = {
  a = "ask",
  b = "find_bug",
  c = "chat_toggle",
  d = "document",
  e = "edit",
  f = "fix_diagnostic",
  g = "commit",
  G = "review_diff",
  i = "insert",
  l = "changes",
  m = "menu",
  M = "model",
  n = "reject",
  q = "quick",
  r = "refactor",
  s = "search_project",
  t = "translate",
  u = "undo",
  w = "word",
  x = "explain",
  y = "apply",
  z = "cancel",
}
---Where a selection calls for another command.
local VISUAL = { c = "chat" }

---Maps each key that is not the user's, and that neither begins nor continues one of theirs.
function M.install()
  local specs = require("aide").specs
  for key, normal in pairs(OPS) do
    for mode, op in pairs({ n = normal, x = VISUAL[key] or normal }) do
      local spec, keys = specs[op], "<Leader>a" .. key
      if spec and (mode == "n" or spec.range) and vim.fn.mapcheck(keys, mode) == "" then
        vim.keymap.set(mode, keys, "<Plug>(aide-" .. op:gsub("_", "-") .. ")", { desc = "aide: " .. spec.help })
      end
    end
  end
end

return M
