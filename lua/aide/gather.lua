-- Reads lists and terminals for the host, which decides what of it is sent.
local api = vim.api

---@class aide.Problem
---@field path? string
---@field buf? integer
---@field row? integer
---@field text? string

local M = {}

local TERMINAL_LINES = 200

---@param buf integer
---@param severity? vim.diagnostic.Severity
---@return aide.Problem[] gravest first
function M.diagnostics_of(buf, severity)
  local found, path = vim.diagnostic.get(buf, { severity = severity }), api.nvim_buf_get_name(buf)
  local last = api.nvim_buf_is_loaded(buf) and api.nvim_buf_line_count(buf) - 1 or math.huge
  table.sort(found, function(a, b)
    return a.severity < b.severity or a.severity == b.severity and a.lnum < b.lnum
  end)
  return vim.tbl_map(function(one)
    local source = one.source and (" (%s)"):format(one.code and one.source .. " " .. one.code or one.source) or ""
    local text = ("%s: %s%s"):format(vim.diagnostic.severity[one.severity]:lower(), one.message, source)
    return { path = path, buf = buf, row = math.min(one.lnum, last), text = text }
  end, found)
end

---@param wanted { buf?: integer, severity?: vim.diagnostic.Severity } that buffer's come first
---@return aide.Problem[]
function M.diagnostics(wanted)
  local all = {}
  for _, buf in ipairs(package.loaded["vim.diagnostic"] and api.nvim_list_bufs() or {}) do
    local own = M.diagnostics_of(buf, wanted.severity)
    all = buf == wanted.buf and vim.list_extend(own, all) or vim.list_extend(all, own)
  end
  return all
end

---A line that names no place belongs to the entry before it.
---@param entries vim.quickfix.entry[]
---@return aide.Problem[]
local function problems_of(entries)
  local all = {}
  for _, entry in ipairs(entries) do
    if entry.bufnr ~= 0 and api.nvim_buf_is_valid(entry.bufnr) then
      local row = math.max(entry.lnum - 1, 0)
      table.insert(all, { path = api.nvim_buf_get_name(entry.bufnr), buf = entry.bufnr, row = row, text = entry.text })
    elseif #all > 0 and all[#all].buf then
      all[#all].text = all[#all].text .. "\n" .. entry.text
    else
      table.insert(all, { text = entry.text })
    end
  end
  return all
end

---@return aide.Problem[]
function M.quickfix()
  return problems_of(vim.fn.getqflist())
end

---@return aide.Problem[]
function M.locations()
  return problems_of(vim.fn.getloclist(require("aide.capture").window() or 0))
end

---@param current aide.Ref
---@return string? text at the end of the current terminal, else of the one last used
function M.terminal(current)
  local latest
  for _, info in ipairs(vim.fn.getbufinfo({ bufloaded = 1 })) do
    info.lastused = info.bufnr == current.buf and math.huge or info.lastused
    if vim.bo[info.bufnr].buftype == "terminal" and (not latest or info.lastused >= latest.lastused) then
      latest = info
    end
  end
  local from = -(TERMINAL_LINES + vim.o.lines)
  return latest and vim.trim(table.concat(api.nvim_buf_get_lines(latest.bufnr, from, -1, false), "\n"))
end

return M
