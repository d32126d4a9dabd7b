// Starts `sep-trace lsp`, which does all the work.

const { once } = require("node:events");
// Node's own `spawn` cannot start `sep-trace.cmd`, which is what npm installs on Windows.
const spawn = require("cross-spawn");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

async function start() {
  const settings = vscode.workspace.getConfiguration("sep-trace");
  const command = settings.get("path", "sep-trace");
  const server = async () => {
    const folder = vscode.workspace.workspaceFolders?.find(({ uri }) => uri.scheme === "file");
    const child = spawn(command, ["lsp", ...settings.get("args", [])], { cwd: folder?.uri.fsPath });
    await once(child, "spawn");
    // On Windows a missing program is reported only now, once the shell has looked for it.
    child.on("error", (cause) => client?.error(`Cannot start ${command}.`, cause, "force"));
    return child;
  };
  // A citation may be in a file of any language, so the server gets all files and picks its inputs.
  client = new LanguageClient("sep-trace", server, { documentSelector: [{ scheme: "file" }] });
  await client.start().catch(() => {
    vscode.window.showErrorMessage(`Cannot start ${command}. Install it, or set its path in \`sep-trace.path\`.`);
  });
}

async function stop() {
  if (client?.isRunning()) await client.dispose();
}

/** @param {vscode.ExtensionContext} context */
exports.activate = (context) => {
  let started = start();
  context.subscriptions.push(
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("sep-trace")) started = started.then(stop).then(start);
    }),
  );
  return started;
};

exports.deactivate = stop;
