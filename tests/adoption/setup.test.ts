import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { parse as parseToml } from "smol-toml";
import { describe, expect, test } from "vitest";
import { useFolders } from "../setup/support.ts";
import { BIN } from "../support/world.ts";
import { userIn } from "./support.ts";

const folder = useFolders();
const entryIn = (file) => {
  const settings = (file.endsWith(".toml") ? parseToml : JSON.parse)(readFileSync(file, "utf8"));
  return (settings.mcpServers ?? settings.servers ?? settings.mcp_servers).tabwarden;
};

describe.concurrent("setup CLIENT", () => {
  test.for([
    ["claude", [], undefined, ".claude.json"],
    ["claude", [], "CLAUDE_CONFIG_DIR", "elsewhere/.claude.json"],
    ["claude", ["--scope", "project"], undefined, "project/.mcp.json"],
    ["codex", [], "CODEX_HOME", "elsewhere/config.toml"],
    ["cursor", ["--scope", "project"], undefined, "project/.cursor/mcp.json"],
    ["vscode", [], "XDG_CONFIG_HOME", "elsewhere/Code/User/mcp.json"],
  ])("%s %j with %s writes %s", async ([client, args, variable, path]) => {
    const user = userIn(folder());
    const env = variable && { [variable]: join(user.home, "elsewhere") };
    const { stdout } = await user.cli(["setup", client, ...args, "--json"], { env });
    const file = join(user.home, path);
    expect(JSON.parse(stdout)).toMatchObject({ file, action: "add", written: true });
    expect(entryIn(file).args.slice(0, 2)).toEqual([BIN, "mcp"]);
  });

  test("the entry starts the server without a PATH, and has the home but not the key", async () => {
    const user = userIn(folder());
    await user.cli(["setup", "cursor"], { env: { TABWARDEN_HOME: "my home", TABWARDEN_OWNER_KEY: "the key" } });
    const file = join(user.home, ".cursor/mcp.json");
    const { command, args, env } = entryIn(file);
    expect(env).toEqual({ TABWARDEN_HOME: join(user.project, "my home") });
    expect(statSync(file).mode & 0o777).toBe(0o600);
    const client = new Client({ name: "test", version: "1" });
    await client.connect(new StdioClientTransport({ command, args, env: { ...env, HOME: user.home, PATH: "/none" } }));
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain("browser_navigate");
    await client.close();
  });

  test.for([
    [
      "vscode",
      ".config/Code/User/mcp.json",
      '{\n\t// mine\n\t"servers": {\n\t\t"a": {"command":"PRIVATE"} // last\n\t},\n}\n',
    ],
    ["codex", ".codex/config.toml", "# mine\nmodel = 'x'  # why\n\n[mcp_servers.a]\ncommand = 'PRIVATE'\n"],
  ])(
    "%s: --print, adding, again and --remove keep every other byte, the mode and a link",
    async ([client, path, text]) => {
      const user = userIn(folder());
      const original = `\ufeff${text.replaceAll("\n", "\r\n")}`;
      const link = join(user.home, path);
      user.write("dotfiles/real", original, { mode: 0o640 });
      mkdirSync(join(link, ".."), { recursive: true });
      symlinkSync(join(user.home, "dotfiles/real"), link);

      const { stdout } = await user.cli(["setup", client, "--print"]);
      expect(stdout).toContain(BIN);
      expect(stdout).not.toContain("PRIVATE");
      expect(user.read(path)).toBe(original);

      await user.cli(["setup", client]);
      const added = user.read("dotfiles/real");
      expect(added).toContain(BIN);
      expect(added).toMatch(/^\ufeff/);
      expect(added).not.toMatch(/[^\r]\n/);
      expect((await user.cli(["setup", client])).stdout).toContain("is up to date");
      expect(user.read(path)).toBe(added);

      await user.cli(["setup", client, "--remove"]);
      expect(user.read(path)).toBe(original);
      expect(lstatSync(link).isSymbolicLink()).toBe(true);
      expect(statSync(link).mode & 0o777).toBe(0o640);
      expect(readdirSync(join(user.home, "dotfiles"))).toEqual(["real"]);
    },
  );

  test("an entry keeps what the user added to it", async () => {
    const user = userIn(folder());
    const own = {
      command: "npx",
      args: ["-y", "tabwarden@latest", "mcp", "--agent", "me"],
      env: { A: "b" },
      timeout: 5,
    };
    user.write(".claude.json", JSON.stringify({ mcpServers: { tabwarden: own } }));
    await user.cli(["setup", "claude", "--profile", "work"], { env: { TABWARDEN_HOME: "/data/tw" } });
    expect(entryIn(join(user.home, ".claude.json"))).toEqual({
      command: expect.stringMatching(/^\/.*node$/),
      args: [BIN, "mcp", "--agent", "me", "--profile", "work"],
      env: { A: "b", TABWARDEN_HOME: "/data/tw" },
      timeout: 5,
    });
  });

  test.for([
    ["cursor", ".cursor/mcp.json", '{\n"a": 1\n"b": 2}', "mcp.json:3: not JSON (comma expected)"],
    ["cursor", ".cursor/mcp.json", '{\n"mcpServers": []}', "mcp.json:2: mcpServers is no map"],
    ["cursor", ".cursor/mcp.json", Buffer.from("\ufeff{}", "utf16le"), "is not UTF-8"],
    ["codex", ".codex/config.toml", "a = 1\nb = \n", "config.toml:2: not TOML"],
    [
      "codex",
      ".codex/config.toml",
      "[mcp_servers.tabwarden]\ncommand = 'ssh'\nargs = ['box', 'tabwarden', 'mcp']",
      "--remove",
    ],
  ])("%s refuses a file, and changes nothing: %$", async ([client, path, content, problem]) => {
    const user = userIn(folder());
    user.write(path, content);
    expect(await user.cli(["setup", client])).toMatchObject({ status: 1, stderr: expect.stringContaining(problem) });
    expect(readFileSync(join(user.home, path))).toEqual(Buffer.from(content));
  });

  test("--remove makes no file", async () => {
    const user = userIn(folder());
    expect(await user.cli(["setup", "codex", "--remove"])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("no entry"),
    });
    expect(existsSync(join(user.home, ".codex"))).toBe(false);
  });
});
