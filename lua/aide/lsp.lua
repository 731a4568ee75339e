-- Asks the user's language servers, for the lsp and rename_symbol tools.
local api = vim.api

---@class aide.Query
---@field kind string
---@field buf integer
---@field row integer
---@field col integer in bytes
---@field symbol string what to look for, or the new name

local M = {}

local ATTACH_MS, POLL_MS = 3000, 25

---@param uri string
---@param row integer
---@param text? string by default the line itself
---@return aide.Place
local function place(uri, row, text)
  local path = vim.uri_to_fname(uri)
  if not text then
    local buf = require("aide.buffer").find({ path = path })
    local lines = buf and api.nvim_buf_get_lines(buf, row, row + 1, false)
      or vim.fn.filereadable(path) == 1 and vim.fn.readfile(path, "", row + 1)
    text = lines and lines[#lines] or ""
  end
  return { path = path, row = row, text = text }
end

---@param result table
---@param places aide.Place[]
local function locations(result, places)
  for _, one in ipairs(vim.islist(result) and result or { result }) do
    table.insert(places, place(one.uri or one.targetUri, (one.range or one.targetSelectionRange).start.line))
  end
end

---@param result table[]
---@param places aide.Place[]
---@param uri string
local function symbols(result, places, uri)
  for _, one in ipairs(result) do
    local at = one.location or { uri = uri, range = one.selectionRange }
    local text = ("%s %s"):format(vim.lsp.protocol.SymbolKind[one.kind] or "", one.name)
    table.insert(places, place(at.uri, at.range and at.range.start.line or 0, text))
    symbols(one.children or {}, places, uri)
  end
end

---Takes the first server's edits alone, as two would overlap.
---@param result lsp.WorkspaceEdit
---@param found table[]
---@param encoding string
---@return string? failure
local function edits(result, found, _, encoding)
  local by_uri = result.documentChanges and {} or result.changes or {}
  for _, change in ipairs(result.documentChanges or {}) do
    if change.kind then
      return "this rename also moves or makes files; use file_op and edit_file"
    end
    by_uri[change.textDocument.uri] = vim.list_extend(by_uri[change.textDocument.uri] or {}, change.edits)
  end
  for uri, list in pairs(#found == 0 and by_uri or {}) do
    for _, edit in ipairs(list) do
      local from, to = edit.range.start, edit.range["end"]
      table.insert(found, {
        path = vim.uri_to_fname(uri),
        from = { row = from.line, col = from.character },
        to = { row = to.line, col = to.character },
        text = edit.newText,
        encoding = encoding,
      })
    end
  end
end

---@alias aide.Collect fun(result: table, places: aide.Place[], uri: string, encoding: string): string?

---@type table<string, [vim.lsp.protocol.Method.ClientToServer.Request, aide.Collect]>
local kinds = {
  rename = { "textDocument/rename", edits },
  definition = { "textDocument/definition", locations },
  references = { "textDocument/references", locations },
  symbols = { "textDocument/documentSymbol", symbols },
  workspace_symbols = { "workspace/symbol", symbols },
  hover = {
    "textDocument/hover",
    function(result, places)
      for _, line in ipairs(vim.lsp.util.convert_input_to_markdown_lines(result.contents)) do
        table.insert(places, { text = line })
      end
    end,
  },
  code_actions = {
    "textDocument/codeAction",
    function(result, places)
      for _, action in ipairs(result) do
        table.insert(places, { text = action.title })
      end
    end,
  },
}

---@param query aide.Query
---@param client vim.lsp.Client
---@return table
local function parameters(query, client)
  local document = { uri = vim.uri_from_bufnr(query.buf) }
  if query.kind:find("symbols") then
    return query.kind == "symbols" and { textDocument = document } or { query = query.symbol }
  end
  local line = api.nvim_buf_get_lines(query.buf, query.row, query.row + 1, false)[1] or ""
  local at = { line = query.row, character = vim.str_utfindex(line, client.offset_encoding, query.col, false) }
  if query.kind == "rename" then
    return { textDocument = document, position = at, newName = query.symbol }
  end
  if query.kind ~= "code_actions" then
    local context = query.kind == "references" and { includeDeclaration = true } or nil
    return { textDocument = document, position = at, context = context }
  end
  local diagnostics = vim.lsp.diagnostic.from(vim.diagnostic.get(query.buf, { lnum = query.row }))
  return { textDocument = document, range = { start = at, ["end"] = at }, context = { diagnostics = diagnostics } }
end

---A file that was only just loaded has no server yet, so this waits a little for one.
---@param query aide.Query
---@param done fun(failure?: string, result?: aide.Place[])
---@param waited integer
local function ask(query, done, waited)
  local method, collect = kinds[query.kind][1], kinds[query.kind][2]
  if #vim.lsp.get_clients({ bufnr = query.buf, method = method }) == 0 then
    if waited >= ATTACH_MS then
      return done("no language server answers this for the file; use grep")
    end
    return vim.defer_fn(function()
      ask(query, done, waited + POLL_MS)
    end, POLL_MS)
  end
  local ticks = {}
  for _, buf in ipairs(query.kind == "rename" and api.nvim_list_bufs() or {}) do
    ticks[buf] = api.nvim_buf_is_loaded(buf) and api.nvim_buf_get_changedtick(buf) or nil
  end
  vim.lsp.buf_request_all(query.buf, method, function(client)
    return parameters(query, client)
  end, function(answers)
    local places, failure = {}, nil
    for id, answer in pairs(answers) do
      failure = answer.err and answer.err.message or failure
      local client = vim.lsp.get_client_by_id(id)
      if answer.result and client then
        failure = collect(answer.result, places, vim.uri_from_bufnr(query.buf), client.offset_encoding) or failure
      end
    end
    for _, found in ipairs(next(ticks) and places or {}) do
      local buf = require("aide.buffer").find({ path = found.path })
      if buf and ticks[buf] and ticks[buf] ~= api.nvim_buf_get_changedtick(buf) then
        return done("the user typed in one of the files meanwhile; try again")
      end
    end
    done(#places == 0 and failure or nil, places)
  end)
end

---@param query aide.Query
---@param done fun(failure?: string, result?: aide.Place[])
function M.ask(query, _, done)
  ask(query, done, 0)
end

return M
