-- The script that normal.lua runs with `nvim -l`. The host has let only editing keys through;
-- this ends the process should any of them reach further all the same.
local api = vim.api

---@param why string
local function refuse(why)
  io.write(why)
  os.exit(1)
end

local function play()
  local edit = vim.mpack.decode(io.read("*a"))
  vim.o.shell, vim.o.autoindent, vim.o.undolevels, vim.g.loaded_clipboard_provider = "/dev/null", false, -1, 0
  api.nvim_buf_set_lines(0, 0, -1, true, edit.lines)
  api.nvim_win_set_cursor(0, { edit.cursor.row + 1, edit.cursor.col })
  vim.o.undolevels, vim.o.formatoptions = 1000, "q"
  for name, value in pairs(edit.options) do
    vim.bo[name] = value
  end
  api.nvim_create_autocmd({ "CmdlineEnter", "CmdwinEnter", "BufNew", "BufLeave", "QuitPre" }, {
    callback = function(event)
      if event.event ~= "CmdlineEnter" or not vim.fn.getcmdtype():find("[/?]") then
        refuse("the keys do more than edit")
      end
    end,
  })
  -- A key that fails drops those after it, so the last ones say whether all were played.
  local played, failure = pcall(vim.cmd.normal, { edit.keys .. "\28\14mz", bang = true })
  if not played or vim.fn.line("'z") == 0 then
    refuse("a key failed before the edit was whole" .. (played and "" or ": " .. tostring(failure):match("E%d+.*")))
  end
  io.write(vim.mpack.encode(api.nvim_buf_get_lines(0, 0, -1, true)))
end

if arg and arg[0] == debug.getinfo(1, "S").source:sub(2) then
  play()
end
