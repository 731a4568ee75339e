-- Words the problems in a configuration. It never repeats a value, which may be a key, unless that should be a name.
local M = {}

---@param a string
---@param b string
---@return integer edits that turn one into the other
local function distance(a, b)
  local row = {}
  for j = 0, #b do
    row[j] = j
  end
  for i = 1, #a do
    local diagonal = row[0]
    row[0] = i
    for j = 1, #b do
      diagonal, row[j] = row[j], math.min(row[j] + 1, row[j - 1] + 1, diagonal + (a:byte(i) == b:byte(j) and 0 or 1))
    end
  end
  return row[#b]
end

---@param name any
---@param allowed string[]
---@param lead? string
---@return string
function M.name(name, allowed, lead)
  name = tostring(name)
  local sorted = vim.list_slice(allowed)
  table.sort(sorted, function(a, b)
    local from_a, from_b = distance(name, a), distance(name, b)
    return from_a < from_b or from_a == from_b and a < b
  end)
  local rest = #sorted <= 5 and " (one of " .. table.concat(sorted, ", ") .. ")" or ""
  return ("%s%q is not known; did you mean %q?%s"):format(lead or "", name, sorted[1], rest)
end

---@param schema aide.Schema
---@param value any
---@return string
function M.kind(schema, value)
  local kinds = {}
  for _, one in ipairs(schema.one_of or { schema }) do
    table.insert(kinds, (one.kind == "record" or one.kind == "map") and "table with names" or one.kind)
  end
  return ("expected %s, got %s"):format(table.concat(kinds, " or "), vim.islist(value) and "list" or type(value))
end

---@param schema aide.Schema
---@return string
function M.bounds(schema)
  return ("expected at least %s%s"):format(schema.min or 0, schema.max and " and at most " .. schema.max or "")
end

return M
