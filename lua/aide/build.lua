-- Builds the host when it is missing or older than its sources.
local root = require("aide").root
local uv = vim.uv

local M = {}

local TEST_ONLY = { testdata = true, harness = true, scenario = true, bench = true }

---@param path string
---@return number seconds 0 when there is no such file
local function changed(path)
  local stat = uv.fs_stat(path)
  return stat and stat.mtime.sec + stat.mtime.nsec / 1e9 or 0
end

---Whole seconds are cheaper to read, and settle it for nearly every file.
---@param path string
---@param time number
---@return boolean
local function is_newer(path, time)
  return vim.fn.getftime(path) >= math.floor(time) and changed(path) > time
end

---@param folder string
---@param time number
---@return boolean
local function has_newer(folder, time)
  local entries = uv.fs_scandir(folder)
  while entries do
    local name, kind = uv.fs_scandir_next(entries)
    if not name then
      break
    end
    local path = folder .. "/" .. name
    if name:find("^%.") or name:find("_test%.go$") or TEST_ONLY[name] then
      kind = "unused"
    end
    if kind == "directory" and has_newer(path, time) or kind == "file" and is_newer(path, time) then
      return true
    end
  end
  return false
end

---@return boolean
function M.stale()
  local built = changed(require("aide.host").binary)
  return built == 0
    or is_newer(root .. "/go.mod", built)
    or has_newer(root .. "/cmd/aide", built)
    or has_newer(root .. "/pkg", built)
end

---@return string? cure
function M.missing()
  local needs = {}
  for _, need in ipairs({
    { "go", "Go 1.26 or newer (https://go.dev/dl)" },
    { "make", "make" },
    { vim.env.CC and vim.env.CC:match("%S+") or "cc", "a C compiler (gcc or clang)" },
  }) do
    if vim.fn.executable(need[1]) == 0 then
      table.insert(needs, need[2])
    end
  end
  if #needs > 0 then
    return "install " .. table.concat(needs, " and ") .. ", or use a release archive, which holds the host built"
  end
end

local LOCK = root .. "/bin/building"
---A lock that is older was left behind, and its process number has gone to another.
local LONGEST_BUILD_S = 600

---A link that names this process says that it builds, so that two Neovims build once.
---@return boolean taken false while another does
local function take_turn()
  uv.fs_mkdir(root .. "/bin", tonumber("755", 8))
  local builder, link = tonumber((uv.fs_readlink(LOCK))), uv.fs_lstat(LOCK)
  if builder and link and (not uv.kill(builder, 0) or os.time() - link.mtime.sec > LONGEST_BUILD_S) then
    uv.fs_unlink(LOCK)
  end
  local _, _, failure = uv.fs_symlink(tostring(uv.os_getpid()), LOCK)
  return failure ~= "EEXIST"
end

---@param done fun(built: boolean)
local function compile(done)
  local notify, output, packages = require("aide.notify"), {}, 0
  vim.system({ "make", "-s", "BUILD_FLAGS=-v" }, {
    cwd = root,
    stderr = function(_, data)
      for line in (data or ""):gmatch("[^\n]+") do
        if line:find("^[%w./_-]+$") or line:find("^go: downloading") then
          packages = packages + 1
          local progress = ("building the host (%d): %s"):format(packages, line:sub(-40))
          vim.schedule(function()
            notify.toast(progress, 0)
          end)
        else
          table.insert(output, line)
        end
      end
    end,
  }, function(result)
    uv.fs_unlink(LOCK)
    vim.schedule(function()
      notify.toast()
      if result.code ~= 0 then
        notify.error(("`make` failed in %s:\n%s"):format(root, table.concat(output, "\n", math.max(#output - 8, 1))))
      end
      done(result.code == 0)
    end)
  end)
end

---Builds in the background.
---@param done fun(built: boolean)
function M.run(done)
  local notify, cure = require("aide.notify"), M.missing()
  if cure then
    notify.error("the host must be built: " .. cure)
    return vim.schedule(function()
      done(false)
    end)
  end
  notify.info("building the host; your command runs when that is done")
  local function try()
    if not take_turn() then
      vim.defer_fn(try, 250)
    elseif M.stale() or vim.fn.executable(require("aide.host").binary) == 0 then
      compile(done)
    else
      uv.fs_unlink(LOCK)
      done(true)
    end
  end
  vim.schedule(try)
end

return M
