-- The steps of test_neovim.py. Each uses the editor's own commands, and looks at what a user would see.
local api = vim.api
local main = api.nvim_get_current_buf()

local function wait_for(what, condition)
  assert(vim.wait(200000, condition, 20), "this never came: " .. what)
end

local function step(name, run)
  run()
  io.stdout:write(name .. "\n")
end

local function go_to(line, phrase)
  api.nvim_win_set_cursor(0, { line, assert(vim.fn.getline(line):find(phrase, 1, true)) - 1 })
end

local function wait_for_hint(line, label)
  vim.cmd("doautocmd CursorHold")
  wait_for(label, function()
    local namespace = api.nvim_get_namespaces().miser
    for _, mark in ipairs(api.nvim_buf_get_extmarks(main, namespace, { line - 1, 0 }, { line - 1, -1 }, { details = true })) do
      if mark[4].virt_text[1][1] == label then return true end
    end
  end)
end

local function expect_hover(line, phrase, shown)
  go_to(line, phrase)
  vim.lsp.buf.hover()
  wait_for("a window", function() return #api.nvim_list_wins() > 1 end)
  local window = api.nvim_list_wins()[2]
  local text = table.concat(api.nvim_buf_get_lines(api.nvim_win_get_buf(window), 0, -1, true), "\n")
  assert(text:find(shown, 1, true), text)
  api.nvim_win_close(window, true)
end

local function diagnostics_after(line, text, count)
  api.nvim_buf_set_lines(main, line - 1, line, false, { text })
  wait_for("diagnostics", function() return #vim.diagnostic.get(main) == count end)
  return vim.diagnostic.get(main)
end

wait_for("the server", function() return next(vim.lsp.buf_get_clients(main)) and vim.lsp.buf.server_ready() end)

step("hints", function()
  wait_for_hint(1, "may allocate")
  wait_for_hint(1, "alloc")
  wait_for_hint(3, "no allocation")
  wait_for_hint(6, ": float or int")
  wait_for_hint(8, "dynamic")
end)

step("hover", function()
  expect_hover(2, "norm", "norm : Geometry.point -> float")
  expect_hover(1, "(x, x)", "allocates a tuple here")
end)

step("definition", function()
  go_to(2, "norm")
  vim.lsp.buf.definition()
  wait_for("another file", function() return api.nvim_get_current_buf() ~= main end)
  assert(vim.endswith(api.nvim_buf_get_name(0), "café crème/géo/geometry.ml"))
  assert(vim.deep_equal(api.nvim_win_get_cursor(0), { 2, 4 }))
  api.nvim_set_current_buf(main)
end)

step("outline", function()
  vim.lsp.buf.document_symbol()
  local function entries() return vim.list_extend(vim.fn.getqflist(), vim.fn.getloclist(0)) end
  wait_for("a list", function() return #entries() > 0 end)
  assert(entries()[1].text == "[Function] twin" and entries()[3].text == "[Variable] size", vim.inspect(entries()))
  vim.cmd("cclose | lclose")
end)

step("audit", function()
  vim.lsp.buf.execute_command({ command = "miser.showAudit" })
  wait_for_hint(1, "may allocate; audit: 1 call, 1 allocation, 16 bytes")
end)

step("diagnostics", function()
  local line = 'let mood = "😀é" ^ 12 let size = let spare = 1 in nowhere'
  local found = diagnostics_after(2, line, 2)
  assert(found[1].code == "type" and line:sub(found[1].col + 1, found[1].end_col) == "12", vim.inspect(found))
  assert(found[2].code == "unbound" and found[2].severity == vim.diagnostic.severity.ERROR)
  found = diagnostics_after(2, "let size = let spare = 1 in 2", 1)
  assert(found[1].code == "unused-variable" and found[1].severity == vim.diagnostic.severity.WARN)
  diagnostics_after(2, "", 0)
end)

step("notes", function()
  local found = diagnostics_after(2, "let[@zero_alloc] promised x = twin x", 1)[1]
  assert(found.code == "zero-alloc" and found.user_data.lsp.relatedInformation[2].location.range.start.line == 0)
end)

vim.cmd("qall!")
