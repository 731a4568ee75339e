-- :AIQuick: its input at the cursor, and its reports.
local api = vim.api
local notify = require("aide.notify")

---@class aide.Report
---@field id integer
---@field text string
---@field long boolean

local M = {}

---Fidget's spinners, by report.
---@type table<integer, table>
local handles = {}

---Asks for one line in a float at the cursor, as `vim.ui.input` would.
---@param options { prompt: string }
---@param confirm fun(text?: string)
function M.input(options, confirm)
  local buf = require("aide.buffer").own()
  vim.bo[buf].bufhidden = "wipe"
  local win = api.nvim_open_win(buf, true, {
    relative = "cursor",
    row = 1,
    col = 0,
    width = math.max(math.min(60, vim.o.columns - 4), 1),
    height = 1,
    style = "minimal",
    border = "rounded",
    title = " " .. options.prompt:gsub(": $", " "),
  })
  local closed = false
  ---@param text? string
  local function close(text)
    if not closed then
      closed = true
      pcall(api.nvim_win_close, win, true)
      confirm(text)
    end
  end
  local function submit()
    close(table.concat(api.nvim_buf_get_lines(buf, 0, -1, true), "\n"))
  end
  -- Insert mode ends in the float, so that the user's cursor stays where it was.
  vim.keymap.set("i", "<CR>", function()
    local picked = vim.fn.pumvisible() == 1 and vim.fn.complete_info({ "selected" }).selected >= 0
    return picked and "<C-y>" or "<C-\\><C-n><Plug>(aide-submit)"
  end, { buffer = buf, expr = true })
  for _, key in ipairs({ "<CR>", "<Plug>(aide-submit)" }) do
    vim.keymap.set("n", key, submit, { buffer = buf })
  end
  vim.keymap.set({ "n", "i" }, "<Esc>", "<C-\\><C-n><Cmd>close<CR>", { buffer = buf })
  api.nvim_create_autocmd("WinLeave", {
    buffer = buf,
    callback = vim.schedule_wrap(function()
      close()
    end),
  })
  require("aide.complete").attach(buf)
  vim.cmd.startinsert()
end

---@param report aide.Report
function M.progress(report)
  local found, fidget = pcall(require, "fidget.progress")
  if handles[report.id] then
    handles[report.id]:report({ message = report.text })
  elseif found then
    handles[report.id] = fidget.handle.create({ message = report.text, lsp_client = { name = "aide" } })
  else
    notify.show({ level = "INFO", text = report.text .. "…" })
  end
end

---Opens the chat's popup, but not under the hands of a user who is typing.
local function open_popup()
  if not api.nvim_get_mode().mode:find("^nt?$") then
    api.nvim_create_autocmd("ModeChanged", { pattern = "*:n*", once = true, callback = vim.schedule_wrap(open_popup) })
  elseif not require("aide.frame").find("chat") then
    require("aide.chat").popup()
  end
end

---@param report aide.Report its text is empty after a failure or a cancel
function M.finish(report)
  local handle = handles[report.id]
  handles[report.id] = nil
  if handle then
    handle[report.text == "" and "cancel" or "finish"](handle)
  end
  if report.long then
    open_popup()
  elseif report.text ~= "" and handle then
    require("fidget").notify(report.text, vim.log.levels.INFO, { annote = "aide", ttl = 10 })
  elseif report.text ~= "" then
    notify.show({ level = "INFO", text = report.text })
  end
end

function M.clear()
  for id in pairs(handles) do
    M.finish({ id = id, text = "", long = false })
  end
end

return M
