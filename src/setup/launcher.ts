// A browser starts its host with an environment of its own, which may have neither Node nor the home.

export interface Launch {
  /** If an upgrade has removed it, the one on the browser's `PATH` is tried. */
  node: string;
  host: string;
  home: string;
}

const forShell = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
const forBatch = (text: string): string => text.replaceAll("%", "%%");

export function launcherScript(platform: string, { node, host, home }: Launch): string {
  if (platform === "win32")
    return [
      "@echo off",
      "setlocal DisableDelayedExpansion",
      // The paths below are in UTF-8.
      "chcp 65001 >nul <nul",
      `set "TABWARDEN_HOME=${forBatch(home)}"`,
      `set "TABWARDEN_NODE=${forBatch(node)}"`,
      'if not exist "%TABWARDEN_NODE%" set "TABWARDEN_NODE=node"',
      `"%TABWARDEN_NODE%" "${forBatch(host)}" %*`,
      "",
    ].join("\r\n");
  return [
    "#!/bin/sh",
    `export TABWARDEN_HOME=${forShell(home)}`,
    `node=${forShell(node)}`,
    '[ -x "$node" ] || node=node',
    `exec "$node" ${forShell(host)} "$@"`,
    "",
  ].join("\n");
}
