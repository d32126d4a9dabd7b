-- What a person does in Neovim. `neovim.test.js` makes the files, and compares those that this saves.

local function wait_for(what, holds)
  assert(vim.wait(60000, holds, 10), "never happened: " .. what)
end

local function open(name)
  vim.cmd.edit(name)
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

open("seps/sep-7.yaml")
vim.fn.append("$", { "  - check: sep-7-hat", "    text: 'wear a hat'" })
vim.cmd("normal! G$")
local item = ask("textDocument/completion").items[1]
vim.lsp.util.apply_text_edits({ item.textEdit }, vim.api.nvim_get_current_buf(), "utf-16")
assert(vim.deep_equal(vim.fn.getline(4, "$"), {
  "    text: 'A peer MUST wear a hat indoors.'",
  "    url: https://relay.example.org/specification/draft/faces#hats",
}))
