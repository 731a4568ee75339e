-- Highlights a code block: by tree-sitter where the language has a parser, else by its syntax file.
local M = {}

---Longer code, such as one minified line, would hold the editor.
local MOST_BYTES = 16384

---The scripts among the syntax files that are no language, and would act on the whole editor.
local NO_LANGUAGE = { "syntax", "synload", "nosyntax", "manual", "hitest", "colortest", "2html" }

---@type table<string, { filetype: string, query?: vim.treesitter.Query }>
local languages = {}

---@param label string a fence's
---@return { filetype: string, query?: vim.treesitter.Query }
local function language(label)
  if not languages[label] then
    local filetype = ({ shell = "sh", golang = "go" })[label] or label
    if
      not pcall(vim.treesitter.language.inspect, filetype)
      and #vim.api.nvim_get_runtime_file("syntax/" .. filetype .. ".vim", false) == 0
    then
      filetype = vim.filetype.match({ filename = "code." .. label }) or label
    end
    local found, query = pcall(vim.treesitter.query.get, vim.treesitter.language.get_lang(filetype), "highlights")
    languages[label] = { filetype = filetype, query = found and query or nil }
  end
  return languages[label]
end

---@param buf integer
---@param label string
---@param filetype string
local function include_syntax(buf, label, filetype)
  if not vim.api.nvim_buf_is_loaded(buf) or vim.b[buf]["aide_syntax_" .. label] or not filetype:find("^[%w_]+$") then
    return
  end
  vim.b[buf]["aide_syntax_" .. label] = true
  vim.api.nvim_buf_call(buf, function()
    vim.b.current_syntax = nil
    local conceals = vim.g.vim_json_conceal
    vim.g.vim_json_conceal = 0 -- or the pane's 'conceallevel' would hide JSON's quotes
    vim.cmd(("silent! syntax include @aide_%s syntax/%s.vim"):format(label, filetype))
    vim.g.vim_json_conceal = conceals
    local region =
      [[syntax region aideFenced start="\c^\s*\z(`\{3,}\)\s*%s\>.*$" end="^\s*\z1`*\s*$" keepend contains=@aide_%s]]
    vim.cmd(region:format(label, label))
    vim.cmd("syntax sync clear | syntax sync minlines=200")
  end)
end

---@param buf integer
---@param label string
---@param lines string[]
---@param mark fun(row: integer, from: integer, to: integer, group: string)
function M.captures(buf, label, lines, mark)
  label = label == "c++" and "cpp" or label
  if not label:find("^[%w_]+$") or vim.list_contains(NO_LANGUAGE, label) then
    return
  end
  local found, source = language(label), table.concat(lines, "\n")
  local query = found.query
  if not query then
    return vim.schedule(function()
      include_syntax(buf, label, found.filetype)
    end)
  elseif #source > MOST_BYTES then
    return
  end
  local tree = vim.treesitter.get_string_parser(source, query.lang, { injections = { [query.lang] = "" } }):parse()[1]
  for id, node in query:iter_captures(tree:root(), source) do
    local name = query.captures[id]
    if name:sub(1, 1) ~= "_" and name ~= "spell" and name ~= "nospell" then
      local first, from, last, to = node:range()
      for row = first, math.min(last, #lines - 1) do
        mark(row, row == first and from or 0, row == last and to or #lines[row + 1], "@" .. name .. "." .. query.lang)
      end
    end
  end
end

return M
