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

---@param contents any of a hover, in any of LSP's forms
---@return string
local function hover_text(contents)
  return vim.trim(table.concat(vim.lsp.util.convert_input_to_markdown_lines(contents), "\n"))
end

---Gives the hover text and the definition's place of each spot that is answered in time.
---@param asked { buf: integer, tick: integer, ms: integer, spots?: { row: integer, col: integer }[] }
---@param _ function
---@param done fun(failure?: string, symbols?: aide.Problem[])
function M.describe(asked, _, done)
  local client = vim.lsp.get_clients({ bufnr = asked.buf, method = "textDocument/hover" })[1]
  if not client or not asked.spots or vim.api.nvim_buf_get_changedtick(asked.buf) ~= asked.tick then
    return done(nil, {})
  end
  local symbols, waiting = {}, #asked.spots
  local function finish()
    done(nil, vim.list_slice(symbols))
  end
  for _, spot in ipairs(asked.spots) do
    local character = vim.lsp.util.character_offset(asked.buf, spot.row, spot.col, client.offset_encoding)
    local document = vim.lsp.util.make_text_document_params(asked.buf)
    local params, symbol = { textDocument = document, position = { line = spot.row, character = character } }, {}
    local function hovered(_, hover)
      symbol.text = hover and hover_text(hover.contents)
      symbols[#symbols + 1], waiting = symbol.text and symbol or nil, waiting - 1
      return waiting == 0 and finish()
    end
    -- The definition comes first, since its file decides whether the text may be sent.
    local function defined(_, places)
      local place = places and (places[1] or places) or {}
      if place.uri or place.targetUri then
        symbol.path = vim.uri_to_fname(place.uri or place.targetUri)
        symbol.row = (place.range or place.targetSelectionRange).start.line
      end
      client:request("textDocument/hover", params, hovered, asked.buf)
    end
    if client:supports_method("textDocument/definition", asked.buf) then
      client:request("textDocument/definition", params, defined, asked.buf)
    else
      defined()
    end
  end
  vim.defer_fn(finish, asked.ms)
end

return M
