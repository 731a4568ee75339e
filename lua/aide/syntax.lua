--- Parses text with Neovim's own parsers. The host decides what the nodes mean.
local M = {}

---@class aide.SyntaxRequest
---@field filetype string
---@field source string
---@field focus "row"|"blocks"|"errors" Whose children to send: nodes on `row`, of several lines, or with errors.
---@field row integer
---@field reach integer How many further levels to send below those children.
---@field closed? string[] Node types of which only the children are sent.

---@class aide.SyntaxNode
---@field type string
---@field field? string
---@field start_byte integer
---@field end_byte integer
---@field start_row integer
---@field end_row integer Exclusive.
---@field missing? boolean
---@field has_error? boolean
---@field parent integer Zero-based index in the list.

---@param request aide.SyntaxRequest
---@return TSNode?
local function root_of(request)
  local lang = vim.treesitter.language.get_lang(request.filetype)
  if not lang then
    return nil
  end
  local found, parser = pcall(vim.treesitter.get_string_parser, request.source, lang, { injections = { [lang] = "" } })
  local trees = found and parser:parse()
  return trees and trees[1] and trees[1]:root() or nil
end

--- The named and missing nodes that were asked for, parents first; nil with no parser.
---@param request aide.SyntaxRequest
---@return aide.SyntaxNode[]?
function M.parse(request)
  local root = root_of(request)
  if not root then
    return nil
  end
  local nodes = {} ---@type aide.SyntaxNode[]

  ---@param node TSNode
  ---@param field string?
  ---@param parent integer
  ---@param levels integer How many levels to send below this node; negative sends none, even in focus.
  local function add(node, field, parent, levels)
    local start_row, _, start_byte, end_row, end_col, end_byte = node:range(true)
    if end_col > 0 or end_row == start_row then
      end_row = end_row + 1
    end
    local index, kind, has_error = #nodes, node:type(), node:has_error()
    nodes[index + 1] = {
      type = kind,
      field = field,
      start_byte = start_byte,
      end_byte = end_byte,
      start_row = start_row,
      end_row = end_row,
      missing = has_error and node:missing() or nil,
      has_error = has_error or nil,
      parent = parent,
    }
    local in_focus = index == 0
      or request.focus == "row" and start_row <= request.row and request.row < end_row
      or request.focus == "blocks" and end_row - start_row > 1
      or request.focus == "errors" and has_error
    if levels < 0 or (levels == 0 and not in_focus) then
      return
    end
    local below = in_focus and request.reach or levels - 1
    if request.closed and vim.list_contains(request.closed, kind) then
      -- A header on one line may hold the name.
      below = -1
    end
    for child, name in node:iter_children() do
      if child:named() or (has_error and child:missing()) then
        local header = below < 0 and name ~= "body" and select(3, child:range()) == start_row
        add(child, name, index, header and 1 or below)
      end
    end
  end

  add(root, nil, 0, 0)
  return nodes
end

return M
