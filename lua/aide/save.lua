-- Saves a buffer whole or not at all: Neovim writes it to a draft, which then takes the file's name.
local api = vim.api
local buffer = require("aide.buffer")

---@alias aide.Saving { buf: integer, path: string, tick: integer, draft: string }

local M = {}

---Raises a failure again, with no place added to it.
---@param done boolean
---@param failure any
local function check(done, failure)
  if not done then
    error(failure, 0)
  end
end

---@param scope table vim.go, or a buffer's options
---@param options table<string, any> to hold during the work
---@param work function
local function with(scope, options, work)
  local before = {}
  for name, value in pairs(options) do
    before[name], scope[name] = scope[name], value
  end
  local done, failure = pcall(work)
  for name, value in pairs(before) do
    scope[name] = value
  end
  check(done, failure)
end

---Whether the user's settings or a plugin say how the current buffer is to be written.
---@return boolean
local function written_otherwise()
  local name = api.nvim_buf_get_name(0)
  for _, autocmd in ipairs(api.nvim_get_autocmds({ event = "BufWriteCmd" })) do
    local subject = autocmd.pattern:find("/") and name or vim.fs.basename(name)
    local own = autocmd.pattern == ("<buffer=%d>"):format(api.nvim_get_current_buf())
    if own or vim.fn.match(subject, vim.fn.glob2regpat(autocmd.pattern)) >= 0 then
      return true
    end
  end
  return vim.o.backup or vim.o.patchmode ~= "" or vim.o.backupcopy:find("yes") ~= nil
end

---Neovim would write another character for one that the encoding lacks.
local function check_encoding()
  local encoding = vim.bo.fileencoding
  if encoding == "" or encoding:find("^utf") then
    return
  end
  local text = table.concat(api.nvim_buf_get_lines(0, 0, -1, true), "\n")
  local back = vim.iconv(vim.iconv(text, "utf-8", encoding) or "", encoding, "utf-8")
  check(back == text, ("%s lacks some of its characters; `:set fileencoding=utf-8` and save it"):format(encoding))
end

---@param saving aide.Saving
local function replace_file(saving)
  local mods = { silent = true, lockmarks = true, keepalt = true, noautocmd = true }
  -- With the flag A, the draft would get a buffer.
  with(vim.go, { writebackup = false, cpoptions = (vim.o.cpoptions:gsub("A", "")) }, function()
    vim.cmd.write({ saving.draft, bang = true, mods = mods, magic = { file = false } })
  end)
  if not vim.uv.fs_rename(saving.draft, saving.path) then -- as for a file that is mounted by itself
    return vim.cmd.write({ mods = mods })
  end
  vim.bo.modified = false
  if vim.bo.undofile then
    pcall(vim.cmd.wundo, { vim.fn.undofile(saving.path), mods = mods, magic = { file = false } })
  end
end

---Under BufWriteCmd, `:write` makes its checks and notes the file's new time, but fires no other event.
---@param saving aide.Saving
local function write_draft(saving)
  vim.cmd("silent doautocmd <nomodeline> BufWritePre")
  local replaced, failure = true, nil
  local writer = api.nvim_create_autocmd("BufWriteCmd", {
    buffer = 0,
    callback = function()
      replaced, failure = pcall(replace_file, saving)
    end,
  })
  local written, refusal = pcall(vim.cmd.write, { mods = { silent = true, lockmarks = true } })
  api.nvim_del_autocmd(writer)
  check(written and replaced, failure or refusal)
  vim.cmd("silent doautocmd <nomodeline> BufWritePost")
end

---@param saving aide.Saving
---@return "moved"|"saved"|"formatted"
local function save(saving)
  local tick = vim.b.changedtick
  if saving.tick ~= 0 and saving.tick ~= tick or buffer.path(saving) ~= saving.path then
    return "moved"
  end
  check_encoding()
  with(vim.bo[saving.buf], { fixendofline = false }, function() -- a missing final newline is not ours to add
    if saving.draft ~= "" and not written_otherwise() then
      return write_draft(saving)
    end
    vim.cmd.write({ mods = { silent = true, lockmarks = true } })
    tick = tick + 1 -- the write itself counts one
  end)
  return vim.b.changedtick > tick and "formatted" or "saved"
end

---@param saving aide.Saving
---@return string result as from save
function M.buffer(saving)
  local done, result = false, "its buffer has been closed"
  if api.nvim_buf_is_loaded(saving.buf) then
    api.nvim_buf_call(saving.buf, function()
      done, result = pcall(save, saving)
    end)
  end
  os.remove(saving.draft)
  check(done, result)
  return result
end

return M
