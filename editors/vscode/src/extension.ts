// Starts `renderlint lsp`. All the work is the server's.
import { homedir } from "node:os";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;
// Restarts queue up, so that two servers never run at once.
let restarting = Promise.resolve();

export function activate(context: vscode.ExtensionContext): void {
  const outputChannel = vscode.window.createOutputChannel("renderlint", { log: true });
  const restart = () => (restarting = restarting.then(stop).then(() => start(outputChannel)));
  context.subscriptions.push(
    outputChannel,
    vscode.commands.registerCommand("renderlint.restart", restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("renderlint")) {
        void restart();
      }
    }),
  );
  void restart();
}

export function deactivate(): Promise<void> {
  return restarting.then(stop);
}

async function start(outputChannel: vscode.LogOutputChannel): Promise<void> {
  const settings = vscode.workspace.getConfiguration("renderlint");
  const command = settings.get<string>("path") || "renderlint";
  const args = ["lsp", ...settings.get<string[]>("arguments", [])];
  // Windows looks for a program in the working folder first, so that must not be an untrusted one.
  const options = vscode.workspace.isTrusted ? {} : { cwd: homedir() };
  // A generator or a chart can read a file of any kind.
  const documentSelector = [{ scheme: "file" }];
  client = new LanguageClient("renderlint", { command, args, options }, { documentSelector, outputChannel });
  try {
    await client.start();
  } catch {
    void vscode.window.showErrorMessage(`Cannot start "${command} lsp". Install renderlint, or set renderlint.path.`);
  }
}

async function stop(): Promise<void> {
  const running = client;
  client = undefined;
  // It rejects if the server never started or has died, and then there is nothing to stop.
  await running?.dispose().catch(() => undefined);
}
