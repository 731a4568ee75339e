-- Checks the user's options against the schema that Go generates, and readies them for the host.
local aide = require("aide")

---@class aide.Schema
---@field kind string
---@field enum? string[]
---@field min? number
---@field max? number
---@field names? string
---@field keys? string
---@field lenient? boolean
---@field item? aide.Schema
---@field one_of? aide.Schema[]
---@field fields? table<string, aide.Schema|string> as JSON at the top level

local M = {}

---The valid options, with each function replaced by its handle.
---@type table
M.options = vim.empty_dict()
---@type string[]
M.problems = {}
---Whether a problem could send text to the wrong place or loosen a guard.
M.unsafe = false

---@type function[]
local functions = {}
---@type table<string, string[]>
local names
local taken, view = false, nil

---@param schema aide.Schema
---@param value any
---@return boolean
local function fits(schema, value)
  local kind = schema.kind
  if kind == "integer" then
    return type(value) == "number" and value % 1 == 0
  elseif kind == "list" or kind == "map" or kind == "record" then
    return type(value) == "table" and (next(value) == nil or vim.islist(value) == (kind == "list"))
  end
  return kind == "any" or kind == type(value) or kind == "false" and value == false
end

---@param path string
---@param lenient? boolean
---@param kind "kind"|"name"|"bounds"
---@param ... any what the wording of that kind needs
local function complain(path, lenient, kind, ...)
  table.insert(M.problems, path .. ": " .. require("aide.complaint")[kind](...))
  M.unsafe = M.unsafe or not lenient
end

---Returns what is valid of a value.
---@param schema aide.Schema
---@param value any
---@param path string
---@param lenient? boolean
---@return any
local function check(schema, value, path, lenient)
  lenient = lenient or schema.lenient
  for _, one in ipairs(schema.one_of or {}) do
    if fits(one, value) then
      return check(one, value, path, lenient)
    end
  end
  local allowed = schema.enum or names[schema.names]
  if not fits(schema, value) then
    return complain(path, lenient, "kind", schema, value)
  elseif allowed and not vim.list_contains(allowed, value) then
    return complain(path, lenient, "name", value, allowed)
  elseif type(value) == "number" and schema.kind ~= "any" then
    local within = value >= (schema.min or 0) and value <= (schema.max or (2 ^ 53))
    return within and value or complain(path, lenient, "bounds", schema)
  elseif type(value) == "function" then
    table.insert(functions, value)
    return schema.kind == "function" and #functions or complain(path, lenient, "kind", { kind = "data" }, value)
  elseif type(value) ~= "table" then
    return value
  end

  local list = schema.kind == "list" or schema.kind == "any" and value[1] ~= nil
  local valid = list and {} or vim.empty_dict()
  for key, inner in pairs(value) do
    local at = list and ("%s[%s]"):format(path, key) or path == "" and tostring(key) or path .. "." .. tostring(key)
    local known = schema.fields and not schema.fields[key] and vim.tbl_keys(schema.fields) or names[schema.keys]
    if known and not vim.list_contains(known, key) then
      complain(at, lenient, "name", key, known)
    else
      local shape = schema.fields and schema.fields[key] or schema.item or schema
      inner = check(type(shape) == "string" and vim.json.decode(shape) or shape, inner, at, lenient)
      valid[list and #valid + 1 or tostring(key)] = inner
    end
  end
  return valid
end

---@param value any
---@return string[]
local function keys_of(value)
  return type(value) == "table" and vim.tbl_map(tostring, vim.tbl_keys(value)) or {}
end

---@param options? table
function M.take(options)
  local given = options or vim.g.aide or {}
  if type(options) == "table" and type(vim.g.aide) == "table" then
    given = vim.tbl_deep_extend("force", vim.g.aide, options)
  end
  local known = aide.manifest.names
  local aliases = keys_of(type(given) == "table" and given.providers)
  names = setmetatable({ provider = vim.list_extend(aliases, known.type) }, { __index = known })
  names.persona = vim.list_extend(keys_of(type(given) == "table" and given.personas), known.persona)
  local own = keys_of(type(given) == "table" and given.commands)
  if #own > 0 then
    names.op = vim.list_extend(vim.tbl_map(require("aide.custom").op, own), known.op)
  end
  taken, view, M.problems, M.unsafe = true, nil, {}, false
  M.options = check(aide.manifest.schema, given, "") or vim.empty_dict()
  for alias in pairs(M.options.providers or {}) do
    if vim.tbl_get(given.providers, alias, "type") == nil and not vim.list_contains(known.type, alias) then
      complain("providers." .. alias .. ".type", false, "name", alias, known.type, "is missing, and ")
    end
  end
  for name, row in pairs(M.options.commands or {}) do
    local problem = require("aide.custom").problem(name, row)
    if problem then
      M.options.commands[name] = nil
      table.insert(M.problems, "commands." .. name .. ": " .. problem)
    end
  end
  if #M.problems > 0 then
    table.sort(M.problems)
    M.report()
  end
end

---Tells the user what is wrong with their options.
function M.report()
  require("aide.notify").error("the configuration is wrong. " .. table.concat(M.problems, "\n"))
end

---@return table options as checked, also where setup() was never called
function M.get()
  if not taken then
    M.take()
  end
  return M.options
end

---@return table options of the windows and keys, with their defaults
function M.view()
  local options = M.get()
  if not view then
    view = {}
    for name, default in pairs(vim.json.decode(aide.manifest.view)) do
      local given = options[name]
      if type(given) == "table" then
        given = vim.tbl_deep_extend("force", default, given)
      end
      view[name] = given == nil and default or given
    end
  end
  return view
end

---@param call { handle: integer, args?: any[] }
---@return any
function M.call(call)
  return functions[call.handle](unpack(call.args or {}))
end

---@param call { handle: integer, args?: any[] }
---@param emit fun(value: any)
---@param done fun(failure?: string, result?: any)
---@return function? cancel
function M.stream(call, emit, done)
  return M.call({ handle = call.handle, args = vim.list_extend(call.args or {}, { emit, done }) })
end

return M
