-- Runs a program that may need to ask the user something.
local api = vim.api

local M = {}

---A program that takes longer than this is shown, as it may be waiting for a passphrase.
local QUIET_MS = 1500

---@param output string[]
---@return string text of its last lines, without escape sequences
local function tail(output)
  local text = table.concat(output):gsub("\27%[[%d;?]*%a", ""):gsub("\r", "")
  local lines = vim.split(vim.trim(text), "\n")
  return table.concat(lines, "\n", math.max(#lines - 11, 1))
end

---@param program { argv: string[], cwd: string, title: string }
---@param _ function
---@param done fun(failure?: string)
---@return function cancel
function M.run(program, _, done)
  local buf, output = api.nvim_create_buf(false, true), {}
  local job = api.nvim_buf_call(buf, function()
    return vim.fn.jobstart(program.argv, {
      term = true,
      cwd = program.cwd,
      on_stdout = function(_, lines)
        table.insert(output, table.concat(lines, "\n"))
      end,
      on_exit = function(_, status)
        pcall(api.nvim_buf_delete, buf, { force = true })
        done(
          status ~= 0 and vim.trim(("%s failed with status %d\n%s"):format(program.title, status, tail(output))) or nil
        )
      end,
    })
  end)
  vim.defer_fn(function()
    if api.nvim_buf_is_valid(buf) and vim.fn.getcmdwintype() == "" then
      local frame = require("aide.frame")
      local win = frame.split_or_float(buf, { side = "below", height = 0.5 })
      frame.dress(win, { winbar = "%#AideStatus# " .. program.title .. ": <C-w>b and i to type here" })
    end
  end, QUIET_MS)
  return function()
    vim.fn.jobstop(job)
  end
end

return M
