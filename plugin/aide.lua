if vim.g.loaded_aide then
  return
end
vim.g.loaded_aide = true

if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("aide needs Neovim 0.11 or newer", vim.log.levels.ERROR)
  return
end

require("aide").load()
