-- The pane in which a message is typed.
local api = vim.api
local keys = require("aide.keys")

local M = {}

local namespace = api.nvim_create_namespace("aide.input")

---@param buf integer
---@return string
local function text_of(buf)
  return table.concat(api.nvim_buf_get_lines(buf, 0, -1, true), "\n")
end

---@param buf integer
local function show_placeholder(buf)
  api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  if api.nvim_buf_line_count(buf) == 1 and text_of(buf) == "" then
    local text = { { vim.b[buf].aide_placeholder, "AideDim" } }
    api.nvim_buf_set_extmark(buf, namespace, 0, 0, { virt_text = text, virt_text_pos = "overlay" })
  end
end

---@param buf integer
---@param text string
function M.set(buf, text)
  api.nvim_buf_set_lines(buf, 0, -1, true, vim.split(text, "\n"))
  show_placeholder(buf)
end

---Gives back a message that was not sent, above whatever has been typed since.
---@param buf integer
---@param text string
function M.restore(buf, text)
  M.set(buf, vim.trim(text .. "\n" .. text_of(buf)))
end

---@param keys_typed string
local function type_keys(keys_typed)
  api.nvim_feedkeys(vim.keycode(keys_typed), "ni", false)
end

---@param name string of the conversation
---@param placeholder string
---@param shared table<string, function> the actions that its other pane has too
---@return integer buf
function M.buffer(name, placeholder, shared)
  local buf = require("aide.pane").scratch(name .. "-input")
  if vim.b[buf].aide_conversation then
    return buf
  end
  vim.b[buf].aide_conversation, vim.b[buf].aide_placeholder = name, placeholder
  local actions = { stop = shared.stop, reset = shared.reset, close = shared.close }
  function actions.send()
    local text = text_of(buf)
    if vim.fn.pumvisible() == 1 and vim.fn.complete_info({ "selected" }).selected >= 0 then
      type_keys("<C-y>")
    elseif not text:find("%S") then
      vim.cmd.startinsert()
    elseif require("aide.command").key("send", { text = text }) then
      M.set(buf, "")
      shared.sent()
    end
  end
  function actions.newline()
    type_keys(api.nvim_get_mode().mode == "n" and "o" or "<CR>")
  end
  for action, run in pairs(actions) do
    for _, key in ipairs(keys.of("input", action)) do
      keys.map(buf, "n", key, action, run)
      if key:find("^<[%aS]%-") or key:lower() == "<cr>" or key:find("^<F%d") then
        keys.map(buf, "i", key, action, run)
      end
    end
  end
  keys.bind(buf, "chat", { dismiss = shared.dismiss })
  api.nvim_create_autocmd({ "TextChanged", "TextChangedI", "TextChangedP" }, {
    group = api.nvim_create_augroup("aide.input." .. name, {}),
    buffer = buf,
    callback = function()
      show_placeholder(buf)
    end,
  })
  require("aide.complete").attach(buf)
  show_placeholder(buf)
  return buf
end

return M
