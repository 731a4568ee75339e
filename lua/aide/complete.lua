-- Completes `$`, `#` and `@` on the command line, at a prompt and in an input pane.
local api = vim.api

local M = {}

---@param op string
---@param lead string
---@return string[]
function M.words(op, lead)
  local input = require("aide.capture").input(op)
  input.text = lead
  return vim.tbl_filter(function(word)
    return vim.startswith(word, lead) or lead:sub(1, 1) == "@" -- a file may match anywhere in its name
  end, require("aide.host").request("complete", input) or {})
end

---@param before string the text up to the cursor
---@return string? lead
local function lead_of(before)
  return before:match("^%$%S*$") or (" " .. before):match("%s([#@]%S*)$")
end

---For `input()`, which replaces all that was typed.
---@param typed string
---@return string[]
function M.prompt(typed)
  local lead = lead_of(typed)
  return vim.tbl_map(function(word)
    return typed:sub(1, -#lead - 1) .. word
  end, lead and M.words("ask", lead) or {})
end

---@return string? lead
local function lead_at_cursor()
  return lead_of(api.nvim_get_current_line():sub(1, vim.fn.col(".") - 1))
end

---@param find_start integer
---@param lead string
---@return integer|string[]
function M.omni(find_start, lead)
  if find_start == 0 then
    return M.words("ask", lead)
  end
  local found = lead_at_cursor()
  return found and vim.fn.col(".") - 1 - #found or -3
end

---Offers words as they are typed. None is chosen until the user picks it.
---@param buf integer
function M.attach(buf)
  vim.bo[buf].omnifunc, vim.bo[buf].completeopt = "v:lua.require'aide.complete'.omni", "menuone,noselect"
  local offered
  api.nvim_create_autocmd({ "TextChangedI", "TextChangedP" }, {
    group = api.nvim_create_augroup("aide.complete." .. buf, {}),
    buffer = buf,
    callback = function()
      local lead = lead_at_cursor()
      local picked = lead and lead == vim.v.completed_item.word or vim.fn.complete_info({ "selected" }).selected >= 0
      if lead and lead ~= offered and not picked then
        vim.fn.complete(vim.fn.col(".") - #lead, M.words("ask", lead))
      end
      offered = lead
    end,
  })
end

return M
