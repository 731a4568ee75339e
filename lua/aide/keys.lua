-- Binds and names the keys of the `keys` option.
local M = {}

---@param place string
---@param name string
---@return string[]
function M.of(place, name)
  local keys = require("aide.config").view().keys[place][name]
  return type(keys) == "string" and { keys } or keys or {}
end

---In the user's buffers a key waits for a longer mapping that begins with it: the two leaders are often the same.
---@param buf integer
---@param mode string
---@param key string
---@param name string
---@param action function
function M.map(buf, mode, key, name, action)
  local nowait = vim.bo[buf].buftype == "nofile"
  local options = { callback = action, nowait = nowait, noremap = true, desc = "aide: " .. name:gsub("_", " ") }
  vim.api.nvim_buf_set_keymap(buf, mode, key, "", options)
end

---@param buf integer
---@param place string
---@param actions table<string, function>
function M.bind(buf, place, actions)
  for name, action in pairs(actions) do
    for _, key in ipairs(M.of(place, name)) do
      M.map(buf, "n", key, name, action)
    end
  end
end

---Lists keys as they are typed, each with its label.
---@param place string
---@param labelled [string, string][] names and labels
---@return [string, string][] chunks
function M.hint(place, labelled)
  local chunks = {}
  for _, pair in ipairs(labelled) do
    local key = M.of(place, pair[1])[1]
    if key then
      table.insert(chunks, { (#chunks > 0 and " " or "") .. vim.fn.keytrans(vim.keycode(key)), "AideKey" })
      table.insert(chunks, { pair[2] ~= "" and " " .. pair[2] .. " " or "", "AideDim" })
    end
  end
  return chunks
end

return M
