-- Starts the host on first use, and again when it dies.
local aide = require("aide")
local config = require("aide.config")

local M = {}

M.binary = aide.root .. "/" .. aide.manifest.binary
M.log = vim.fn.stdpath("log") .. "/aide.log"

local EDITOR = ("%d-%d"):format(vim.uv.os_getpid(), os.time())
---More crashes than this in a minute, and the host waits for the next command.
local MOST_CRASHES = 3

---@type integer?
local channel
---Commands that wait for a build.
---@type table[]?
local held
local checked = false
---@type integer[]
local crashes = {}

---@param method string
---@param ... any
function M.notify(method, ...)
  if channel then
    pcall(vim.rpcnotify, channel, method, ...) -- a dead channel is handled when its job exits
  end
end

---@param why string
local function lost(why)
  channel = nil
  require("aide.rpc").reset()
  require("aide.state").lost(why)
end

---@param status integer
---@param stderr string[]
local function crashed(status, stderr)
  require("aide.log").append(("the host ended with status %d\n%s\n"):format(status, table.concat(stderr, "\n")))
  lost("the host ended unexpectedly")
  table.insert(crashes, os.time())
  if os.time() - (crashes[#crashes - MOST_CRASHES] or 0) < 60 then
    return require("aide.notify").error(
      "the host keeps ending; see :AILog, and rebuild it with `make` in " .. aide.root
    )
  end
  require("aide.notify").warn("the host ended unexpectedly, and was restarted; see :AILog")
  M.start()
end

---@return integer channel
local function spawn()
  local stderr = {}
  return vim.fn.jobstart({ M.binary }, {
    rpc = true,
    on_stderr = function(_, lines)
      vim.list_extend(stderr, lines, 1, 200 - #stderr)
    end,
    on_exit = function(job, status)
      if job == channel and vim.v.exiting == vim.NIL then
        crashed(status, stderr)
      end
    end,
  })
end

---Neovim never restarts a remote host, so each start registers it anew.
local function register()
  local name = aide.manifest.host
  vim.cmd("call filter(remote#host#PluginsForHost('aide'), 0)")
  vim.fn["remote#host#Register"](name, "*", spawn)
  vim.fn["remote#host#RegisterPlugin"](name, M.binary, {})
  channel = vim.fn["remote#host#Require"](name)
end

local function stop()
  local job = channel
  channel = nil
  if job then
    vim.fn.jobstop(job)
    vim.fn.jobwait({ job }, 3000) -- its waiting changes are free only once it is gone
  end
end

local function build()
  held = {}
  require("aide.build").run(function(built)
    local commands = held or {}
    held = nil
    if built then
      checked = true
      vim.tbl_map(M.send, commands)
    end
  end)
end

---Starts the host unless it runs or is being built.
function M.start()
  if channel or held then
    return
  end
  -- The host boots while its sources are checked.
  if not pcall(register) or (channel or 0) <= 0 or not checked and require("aide.build").stale() then
    stop()
    if checked then
      checked = false
      return require("aide.notify").error(M.binary .. " cannot be run; rebuild it with `make` in " .. aide.root)
    end
    return build()
  end
  checked = true
  M.notify("start", {
    config = vim.json.encode(config.get()),
    data = vim.fn.stdpath("data") .. "/aide",
    cache = vim.fn.stdpath("cache") .. "/aide",
    log = M.log,
    editor = EDITOR,
    before = require("aide.state").last,
  })
end

---@param input table
function M.send(input)
  M.start()
  if held then
    table.insert(held, input)
  elseif channel then
    local state = require("aide.state")
    state.sent = state.sent + (input.counted and 1 or 0)
    M.notify("command", input)
  end
end

---Asks for what the host knows without the editor.
---@param method string
---@param data table
---@return any result nil when there is no host
function M.request(method, data)
  M.start()
  local answered, result = pcall(vim.rpcrequest, channel, method, data)
  return answered and result ~= vim.NIL and result or nil
end

---Gives a running host the options anew.
function M.configure()
  require("aide.state").expect(nil, nil)
  M.notify("configure", vim.json.encode(config.get()))
end

---@return integer? pid
function M.pid()
  local running, pid = pcall(vim.fn.jobpid, channel)
  return channel and running and pid or nil
end

function M.restart()
  stop()
  lost("the host was restarted")
  checked, crashes = false, {}
  M.start()
  require("aide.notify").info("restarted")
end

return M
