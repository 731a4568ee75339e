-- The whole Neovim config of "make run".
vim.opt.runtimepath:prepend(vim.fn.escape(vim.env.AIDE_DEMO_CHECKOUT, ","))
vim.o.number = true

local scripted = (vim.env.AIDE_DEMO_URL or "") ~= ""
require("aide").setup(scripted and {
  default = "demo",
  providers = {
    demo = { type = "openai_compat", base_url = vim.env.AIDE_DEMO_URL .. "/v1", model = "scripted-no-model" },
  },
} or {})

vim.o.showtabline = 2
vim.o.tabline = " Try  :AIEdit fix the sign   :AIApply   :AIChat%=" .. (scripted and "scripted server, no model " or "")

local function edit_once()
  local seen = {}
  vim.api.nvim_create_autocmd("User", {
    pattern = "Aide*",
    callback = function(event)
      seen[event.match] = event.data or {}
    end,
  })
  ---@param event string
  ---@param seconds integer
  ---@return table data
  local function await(event, seconds)
    vim.wait(seconds * 1000, function()
      return seen[event] ~= nil
    end, 10)
    return seen[event] or error(("no %s within %d seconds"):format(event, seconds), 0)
  end

  vim.cmd("2AIEdit fix the sign")
  local request = await("AideRequestFinished", 600)
  if request.status ~= "done" then
    error(request.error or request.status, 0)
  end
  await("AideReviewReady", 5)
  vim.cmd("AIApply")
  await("AideApplied", 30)
  vim.cmd("silent write")
end

if vim.env.AIDE_DEMO_HEADLESS then
  vim.notify = function(message)
    io.stderr:write(message, "\n")
  end
  vim.api.nvim_create_autocmd("VimEnter", {
    callback = vim.schedule_wrap(function()
      local ok, problem = pcall(edit_once)
      if not ok then
        vim.notify(tostring(problem))
      end
      vim.cmd(ok and "qall!" or "cquit")
    end),
  })
end
