-- Choices that the host puts to the user.
local api = vim.api

local M = {}

---Offers labels in a window that scrolls and can be searched.
---@param labels string[]
---@param options { prompt: string }
---@param choose fun(label?: string, index?: integer)
local function select_in_window(labels, options, choose)
  local buf, chosen = require("aide.buffer").own(), nil
  api.nvim_buf_set_lines(buf, 0, -1, true, labels)
  vim.bo[buf].bufhidden, vim.bo[buf].modifiable = "wipe", false
  local function close()
    api.nvim_buf_delete(buf, { force = true })
  end
  local hint = require("aide.panel").bind(buf, "list", { { name = "open", label = "choose" } }, function()
    chosen = vim.fn.line(".")
    close()
  end, close)
  local width = math.max(math.min(vim.o.columns - 4, 100), 1)
  vim.cmd.stopinsert()
  local win = api.nvim_open_win(buf, true, {
    relative = "editor",
    row = 0,
    col = math.floor((vim.o.columns - width - 2) / 2),
    width = width,
    height = math.max(vim.o.lines - vim.o.cmdheight - 3, 1),
    border = "rounded",
    zindex = 55,
    title = " " .. options.prompt .. " ",
    footer = #hint > 0 and hint or "",
    footer_pos = "right",
  })
  require("aide.frame").dress(win, { wrap = false, cursorline = true })
  api.nvim_create_autocmd("BufLeave", {
    buffer = buf,
    once = true,
    callback = vim.schedule_wrap(function()
      pcall(api.nvim_win_close, win, true)
      choose(labels[chosen], chosen)
    end),
  })
end

---@param choice { title: string, labels: string[] }
---@param _ function
---@param done fun(failure?: string, index?: integer)
function M.one(choice, _, done)
  -- Neovim's own picker waits for its answer, which must not hold up the host's other calls.
  vim.schedule(function()
    -- It also pages a list that is taller than the screen, and takes no answer until the last page.
    local pages = debug.getinfo(vim.ui.select, "S").source:find("vim/ui%f[%W]") and #choice.labels + 2 > vim.o.lines
    local offer = pages and select_in_window or vim.ui.select
    offer(choice.labels, { prompt = choice.title }, function(_, index)
      done(nil, index)
    end)
  end)
end

return M
