-- :checkhealth aide
local health = vim.health

local M = {}

---@param title string
---@param findings? { ok: boolean, message: string, cure?: string }[]
local function section(title, findings)
  health.start(title)
  for _, finding in ipairs(findings ~= vim.NIL and findings or {}) do
    if finding.ok then
      health.ok(finding.message)
    else
      health.error(finding.message, finding.cure)
    end
  end
end

local function check_setup()
  local config = require("aide.config")
  config.get()
  local findings = {
    {
      ok = vim.fn.has("nvim-0.11") == 1,
      message = "Neovim " .. tostring(vim.version()),
      cure = "Install 0.11 or newer.",
    },
    #config.problems == 0 and { ok = true, message = "the configuration is valid" } or nil,
  }
  for _, problem in ipairs(config.problems) do
    table.insert(findings, { ok = false, message = problem, cure = "See :help aide-options." })
  end
  section("Setup", findings)
end

local function check_host()
  local host, build = require("aide.host"), require("aide.build")
  if build.stale() then
    local cure = build.missing() or ("Run any :AI command, or `make` in %s."):format(require("aide").root)
    return section(
      "Host",
      { { ok = false, message = host.binary .. " is missing or older than its sources", cure = cure } }
    )
  end
  local found = host.request("health", {})
  local state = found and "the host runs, as process " .. host.pid() or "the host does not answer"
  section("Host", {
    { ok = true, message = host.binary },
    { ok = found ~= nil, message = state, cure = "See :AILog, then run :AIRestart." },
    found and found.host[1],
  })
  if found then
    section("Database", found.database)
    section("Providers", found.providers)
    if require("aide.config").get().mcp then
      section("MCP servers", found.servers)
    end
  end
end

local OPTIONAL = {
  { "git", "the git commands and tools" },
  { "trans", ":AIWord (translate-shell), unless you set dictionary.command" },
}

function M.check()
  check_setup()
  check_host()
  health.start("Optional programs")
  for _, program in ipairs(OPTIONAL) do
    if vim.fn.executable(program[1]) == 1 then
      health.ok(program[1])
    else
      health.warn(program[1] .. " is not installed", "Install it to use " .. program[2] .. ".")
    end
  end
end

return M
