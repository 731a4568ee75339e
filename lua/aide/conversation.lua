-- A conversation's two buffers, and their keys.
local api = vim.api
local command = require("aide.command")
local config = require("aide.config")
local frame = require("aide.frame")
local highlight = require("aide.highlight")
local input = require("aide.input")
local keys = require("aide.keys")
local layout = require("aide.layout")
local pane = require("aide.pane")

local M = {}

---@param name string
---@return string[]? lines of the code block under the cursor, else of the last one above it
local function code_block(name)
  local shown, line = pane.get(name), vim.fn.line(".") + 1
  while line > 0 and (shown.marks[line] or ""):sub(1, 1) ~= "=" do
    line = line - 1
  end
  if line == 0 then
    return require("aide.notify").warn("there is no code block here")
  end
  local first, last = highlight.block(shown, line)
  return api.nvim_buf_get_lines(shown.buf, first - 1, last, true)
end

---@param op string
---@return function
local function send(op)
  return function()
    command.key(op)
  end
end

---@param name string
---@return table<string, function>
local function actions_of(name)
  local actions = { stop = send("chat_stop") }
  function actions.input()
    local win = frame.find(name .. "-input")
    if win then
      api.nvim_set_current_win(win)
      vim.cmd.startinsert({ bang = true })
    end
  end
  function actions.close()
    layout.close(name)
  end
  function actions.dismiss()
    return frame.floating(0) and layout.close(name)
  end
  function actions.yank()
    local lines = code_block(name)
    if lines then
      vim.fn.setreg(vim.v.register, lines, "l")
      require("aide.notify").info(("yanked %d line%s"):format(#lines, #lines == 1 and "" or "s"))
    end
  end
  function actions.propose()
    local lines = code_block(name)
    if lines then
      local captured = require("aide.capture").input("propose", nil, true)
      captured.text = table.concat(lines, "\n")
      command.send(captured)
    end
  end
  function actions.jump()
    command.key("jump", { text = api.nvim_get_current_line(), cursor = { col = vim.fn.col(".") - 1 } })
  end
  if name == "answer" then
    actions.next, actions.previous = send("next_answer"), send("previous_answer")
  else
    actions.reset = send(name .. "_reset")
  end
  if name == "chat" then
    for action, op in pairs({ fork = "chat_fork", retry = "chat_retry" }) do
      actions[action] = function()
        command.call(op)
      end
    end
  else
    actions.to_chat = send("to_chat")
  end
  return actions
end

---@param name string
---@return integer buf
---@return integer input
function M.buffers(name)
  local shown, options, actions = pane.get(name), config.view().chat, actions_of(name)
  if not shown.dressed then
    shown.dressed, vim.b[shown.buf].aide_conversation = true, name
    keys.bind(shown.buf, "chat", actions)
    keys.bind(shown.buf, "panel", { accept = send("accept_at"), reject = send("reject_at") })
    shown.rendered = options.markdown == "auto"
      and (vim.g.loaded_render_markdown or package.loaded["render-markdown"]) ~= nil
    if shown.rendered or options.markdown == "off" then
      highlight.detach(shown)
    end
    vim.bo[shown.buf].filetype = shown.rendered and "markdown" or "aide"
    if shown.rendered then
      pcall(vim.treesitter.start, shown.buf)
    end
  end
  function actions.sent()
    vim.tbl_map(pane.to_end, vim.fn.win_findbuf(pane.get(name).buf))
  end
  return shown.buf, input.buffer(name, name == "answer" and "Ask a follow-up…" or options.placeholder, actions)
end

return M
