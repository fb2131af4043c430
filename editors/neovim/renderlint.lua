vim.lsp.config("renderlint", {
  cmd = { "renderlint", "lsp" },
  filetypes = { "yaml", "helm", "json", "smarty", "mustache" }, -- the last two are what *.tpl is taken for
  root_markers = { { ".renderlint.yaml", ".git" } },
})
vim.lsp.enable("renderlint")
