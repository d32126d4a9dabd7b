// Starts `sep-trace lsp`, which does all the work.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

async function start() {
  const settings = vscode.workspace.getConfiguration("sep-trace");
  const server = { command: settings.get("path", "sep-trace"), args: ["lsp", ...settings.get("args", [])] };
  // A citation may be in a file of any language, so the server gets all files and picks its inputs.
  client = new LanguageClient("sep-trace", server, { documentSelector: [{ scheme: "file" }] });
  await client.start().catch(() => {
    vscode.window.showErrorMessage(
      `Cannot start ${server.command}. Install it, or set its path in \`sep-trace.path\`.`,
    );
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
