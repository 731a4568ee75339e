-- Asks a buffer's language server where its functions and classes stand.
local M = {}

---@param symbols? table[] in either of LSP's two forms
---@param into table[]
---@return table[] into
local function flatten(symbols, into)
  for _, symbol in ipairs(symbols or {}) do
    local range = symbol.range or symbol.location.range
    local stop = range["end"].line + math.min(range["end"].character, 1)
    table.insert(into, { kind = vim.lsp.protocol.SymbolKind[symbol.kind], start = range.start.line, stop = stop })
    flatten(symbol.children, into)
  end
  return into
end

---@param asked { buf: integer, tick: integer }
---@param _ function
---@param done fun(failure?: string, symbols?: table[])
---@return function? cancel
function M.symbols(asked, _, done)
  local method = "textDocument/documentSymbol"
  local current = vim.api.nvim_buf_is_loaded(asked.buf) and vim.api.nvim_buf_get_changedtick(asked.buf) == asked.tick
  if
    not current
    or not package.loaded["vim.lsp"]
    or #vim.lsp.get_clients({ bufnr = asked.buf, method = method }) == 0
  then
    return done(nil, {})
  end
  local params = { textDocument = vim.lsp.util.make_text_document_params(asked.buf) }
  return vim.lsp.buf_request_all(asked.buf, method, params, function(responses)
    local symbols = {}
    for _, response in pairs(responses) do
      flatten(response.result, symbols)
    end
    done(nil, symbols)
  end)
end

return M
