import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Command } from "commander";
import { EXTENSION_ID, HOST_NAME } from "../core/extension.js";
import { expandTilde, Home } from "../store/home.js";
import { ensureRelayToken } from "../store/relay-token.js";

/** A browser starts its host with an environment of its own, which may have neither Node nor the home. */
function writeLauncher(home: Home): string {
  const [node, host] = [process.execPath, join(__dirname, "host.cjs")];
  const sh = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
  const bat = (text: string): string => text.replaceAll("%", "%%");
  const [name, script] =
    process.platform === "win32"
      ? ["host.bat", `@echo off\r\nset "TABWARDEN_HOME=${bat(home.path)}"\r\n"${bat(node)}" "${bat(host)}" %*\r\n`]
      : ["host.sh", `#!/bin/sh\nTABWARDEN_HOME=${sh(home.path)} exec ${sh(node)} ${sh(host)} "$@"\n`];
  const path = join(home.path, name);
  writeFileSync(path, script);
  chmodSync(path, 0o700);
  return path;
}

function writeHostManifest(userDataDir: string, launcher: string): string {
  const path = join(userDataDir, "NativeMessagingHosts", `${HOST_NAME}.json`);
  const manifest = {
    name: HOST_NAME,
    description: "Joins the tabwarden extension to its daemon",
    path: launcher,
    type: "stdio",
    allowed_origins: [`chrome-extension://${EXTENSION_ID}/`],
  };
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${JSON.stringify(manifest, null, 2)}\n`);
  return path;
}

export function addSetupExtension(setup: Command): void {
  setup
    .command("extension")
    .description("let agents work in your everyday browser")
    .requiredOption("--user-data-dir <dir>", "the browser's data folder")
    .option("--json", "print {extensionDir, hostManifest}")
    .action(({ userDataDir, json }: { userDataDir: string; json?: boolean }) => {
      const home = new Home();
      home.create();
      ensureRelayToken(home);
      const hostManifest = writeHostManifest(resolve(expandTilde(userDataDir)), writeLauncher(home));
      const extensionDir = join(__dirname, "extension");
      console.log(
        json
          ? JSON.stringify({ extensionDir, hostManifest })
          : `Open chrome://extensions, turn on Developer mode, choose Load unpacked, and pick ${extensionDir}`,
      );
    });
}
