-- What a person does in Neovim. `neovim.test.js` makes the files, and compares those that this saves.

local function wait_for(what, holds)
  assert(vim.wait(60000, holds, 10), "never happened: " .. what)
end

local function open(name)
  if vim.fn.bufexists(name) == 1 then vim.cmd.buffer(name) else vim.cmd.edit(name) end
  wait_for("attached to " .. name, function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
end

local function comes_to_mark(expected)
  wait_for("marks " .. vim.inspect(expected), function()
    local marks = vim.iter(vim.diagnostic.get(0, { severity = { min = vim.diagnostic.severity.WARN } })):map(function(each)
      return each.code .. " " .. vim.api.nvim_buf_get_text(0, each.lnum, each.col, each.end_lnum, each.end_col, {})[1]
    end)
    return vim.deep_equal(marks:totable(), expected)
  end)
end

local function ask(method)
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  return client:request_sync(method, vim.lsp.util.make_position_params(0, client.offset_encoding), 60000, 0).result
end

-- Insert mode needs Neovim's main loop, so the test runs as a coroutine that yields to it.
local function yield_until(what, holds)
  local self, deadline = coroutine.running(), vim.uv.now() + 60000
  repeat
    assert(vim.uv.now() < deadline, "never happened: " .. what)
    vim.defer_fn(function() coroutine.resume(self) end, 10)
    coroutine.yield()
  until holds()
end

-- Appends the `typed` lines, enters Insert mode with `keys`, and accepts the first entry of the completion menu.
local function completes(name, typed, keys, expected)
  open(name)
  local last = vim.fn.line("$")
  vim.fn.append("$", typed)
  vim.api.nvim_input(keys .. "<C-x><C-o>")
  yield_until("a menu for " .. vim.inspect(typed), function() return vim.fn.pumvisible() == 1 end)
  vim.api.nvim_input("<C-n><C-y>")
  yield_until("the menu closes", function() return vim.fn.pumvisible() == 0 end)
  vim.api.nvim_input("<Esc>")
  yield_until("Normal mode", function() return vim.fn.mode() == "n" end)
  local lines = vim.fn.getline(last + 1, "$")
  assert(vim.deep_equal(lines, expected), vim.inspect({ typed = typed, got = lines }))
  vim.fn.deletebufline("%", last + 1, "$")
end

local function review()
  open("seps/sep-7.yaml")
  assert(vim.bo.fileformat == "dos")
  comes_to_mark({ "keyword-changed 'A relay MAY forward 🙂 as it is.'" })
  vim.fn.search("MAY")
  assert(ask("textDocument/hover").contents.value:find("“A relay MUST forward 🙂 as it is.”", 1, true))

  vim.ui.select = function(items, _, choose)
    choose(vim.iter(items):find(function(item) return vim.startswith(item.action.title, "Accept") end))
  end
  vim.lsp.buf.code_action()
  comes_to_mark({})
  wait_for("the lock is saved", function() return vim.fn.readblob("seps/traceability.lock"):find("forward 🙂") ~= nil end)
  vim.cmd.write()

  vim.lsp.buf.definition()
  wait_for("the page opens", function() return vim.fn.expand("%:t") == "faces.mdx" end)
  assert(vim.fn.getline("."):sub(vim.fn.col(".")) == "A relay MUST forward 🙂 as it is.")
  wait_for("attached to the page", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
  vim.cmd("substitute/MUST/SHOULD/")
  comes_to_mark({ "keyword-changed A relay SHOULD forward 🙂 as it is." })

  open("hats.rs")
  vim.fn.setline(2, "//# A peer MAY wear a hat indoors.")
  comes_to_mark({ "keyword-changed A peer MAY wear a hat indoors." })
end

local function write_rows()
  vim.o.completeopt = "menuone,noselect"
  local URL = "https://relay.example.org/specification/draft/faces"
  local HAT = { "  - check: hat", "    text: 'A peer MUST wear a hat indoors.'", "    url: " .. URL .. "#hats" }
  completes("seps/sep-7.yaml", { HAT[1], "    text: wear a hat" }, "GA", HAT)
  completes("seps/sep-7.yaml", { HAT[1], "    text: 'wear a hat'" }, "G$i", HAT)
  completes("seps/sep-7.yaml", { HAT[1], '    text: "wear a hat"', "    url: " .. URL .. "#faces" }, "Gk$i", HAT)
  completes("seps/sep-7.yaml", { HAT[1], "    url: x", "    text: 🙂 wear a hat" }, "GA", { HAT[1], HAT[3], HAT[2] })
  completes("seps/sep-7.yaml", { HAT[1], HAT[2], "    url: " .. URL .. "#ha" }, "GA", HAT)
  completes("seps/sep-7.yaml", { HAT[1], HAT[2], "    url: '" .. URL .. "#ha'" }, "G$i", HAT)
  completes("seps/sep-7.yaml", { "  - text: price" }, "GA", {
    "  - text: 'A price MUST match `{$a}\\d`.'",
    "    url: " .. URL .. "#prices",
  })
  completes("hats.rs", { "", "\t//= " .. URL .. "#faces", "\t//# wear a hat" }, "GA", {
    "",
    "\t//= " .. URL .. "#hats",
    "\t//# A peer MUST wear a hat indoors.",
  })
end

vim.schedule(coroutine.wrap(function()
  local succeeded, cause = pcall(function()
    review()
    write_rows()
  end)
  io.stdout:write(succeeded and "finished" or cause)
  vim.cmd("qall!")
end))
