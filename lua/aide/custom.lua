-- Binds the rows of the `commands` option, with no host.
local aide = require("aide")

local M = {}

local FIRST = { chat = "chat.split", show = "chat.preview" }

---@type table<string, aide.Spec>
local bound = {}

---@param name string
---@return string op the name in snake_case
function M.op(name)
  return (name:gsub("%u", "_%0"):gsub("^_", ""):lower())
end

---@param name string
---@param row table
---@return string? problem
function M.problem(name, row)
  local op = M.op(name)
  if not name:find("^%u%w*$") then
    return "a name is a capital, then letters and digits, such as Debug"
  elseif
    aide.specs[op] and not bound[op]
    or rawget(aide, op)
    or vim.list_contains(aide.manifest.names.reserved, op)
  then
    return "aide has that name already; `prompts` changes what a built-in command asks"
  elseif not row.prompt and not row.ask then
    return "it needs a prompt"
  end
end

---Replaces the commands of an earlier setup().
---@param rows table<string, table>
function M.bind(rows)
  for op, spec in pairs(bound) do
    pcall(vim.api.nvim_del_user_command, "AI" .. spec.name)
    pcall(vim.api.nvim_del_keymap, "", "<Plug>(aide-" .. op:gsub("_", "-") .. ")")
    aide.specs[op], bound[op] = nil, nil
  end
  for name, row in pairs(rows) do
    local spec = {
      name = name,
      op = M.op(name),
      help = row.help or row.prompt,
      bang = row.bang,
      range = true,
      args = "[text]",
      ask = row.ask,
      complete = true,
      calls = true,
      follows = row.output == "chat" and "chat" or nil,
      reads = row.target ~= "selection",
      first = FIRST[row.output],
    }
    aide.specs[spec.op], bound[spec.op] = spec, spec
    aide.bind(spec)
  end
end

return M
