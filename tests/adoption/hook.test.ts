import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { useFolders } from "../setup/support.ts";
import { ROOT } from "../support/world.ts";
import { daemonCommands, userIn } from "./support.ts";

const user = userIn(useFolders()());
user.write("data/secrets.json", "{}");
symlinkSync(join(user.home, "data"), join(user.project, "link"));
const { hooks } = JSON.parse(readFileSync(join(ROOT, "plugin/hooks/hooks.json"), "utf8"));

/** Runs the plugin's own command for an event. */
async function fire(event, input) {
  const [program, ...args] = hooks[event][0].hooks[0].command.split(" ");
  const { status, stdout } = await user.cli(args, { input, env: { TABWARDEN_HOME: join(user.home, "data") } });
  expect([program, status]).toEqual(["tabwarden", 0]);
  return stdout ? JSON.parse(stdout).hookSpecificOutput : undefined;
}

async function refusal(tool_name, tool_input) {
  expect(tool_name).toMatch(new RegExp(`^(${hooks.PreToolUse[0].matcher})$`));
  const answer = await fire("PreToolUse", JSON.stringify({ tool_name, tool_input, cwd: user.project }));
  if (answer) expect(answer).toMatchObject({ hookEventName: "PreToolUse", permissionDecision: "deny" });
  return answer?.permissionDecisionReason;
}
const shell = (command) => refusal("Bash", { command });

describe.concurrent("the plugin's hooks", () => {
  test("refuse exactly the commands that the daemon keeps for the owner", async () => {
    // "key check" is a step of "key set", and cannot be typed.
    const commands = (await daemonCommands(user.home)).filter(({ name }) => name !== "key check");
    const owners = commands.filter((one) => one.owners === true).map(({ name }) => name);
    const others = commands.filter(({ name }) => !owners.includes(name) && name !== "trust check");
    expect(owners).toEqual(expect.arrayContaining(["approve", "invite", "serve", "token create", "share-port"]));
    const refused = await Promise.all(owners.map((name) => shell(`tabwarden ${name}`)));
    expect(refused, `each one's help must end with "(the owner's)"`).toEqual(
      owners.map((name) => expect.stringContaining(`tabwarden ${name} is the owner's`)),
    );
    expect(await shell(others.map(({ name }) => `tabwarden ${name}`).join("\n"))).toBeUndefined();
  });

  test.for([
    ["cd /tmp && sudo npx -y tabwarden@latest --agent navigate 'app'rove r1", "approve is the owner's"],
    [`echo y | script -qc "node bin/tabwarden.cjs trust" /dev/null`, "trust is the owner's"],
    ['echo "at $(tabwarden dashboard --print)"', "dashboard is the owner's"],
    ["bash <<'END'\ntabwarden tab-cleanup \\\n --include-untracked\nEND", "--include-untracked is the owner's"],
    ["tabwarden 2>log approve r1 > --help", "approve is the owner's"],
    ["sh <<< 'tabwarden approve r1'", "approve is the owner's"],
    ["echo $TABWARDEN_OWNER_KEY", "owner's key"],
    ["echo 'confirm: []' >~/.tabwarden/policy.yaml", "home"],
    ['cd .. && cat "data/secrets.json"', "home"],
    [`python3 -c "print(open('link/secrets.json').read())"`, "home"],
  ])("refuse %s", async ([command, reason]) => {
    expect(await shell(command)).toContain(reason);
  });

  test("refuse file tools in the home, and a call that cannot be read", async () => {
    expect(await refusal("Write", { file_path: join(user.project, "link/new/policy.yaml") })).toContain("home");
    const patch = "*** Begin Patch\n*** Update File: ../data/policy.yaml\n*** End Patch";
    expect(await refusal("apply_patch", { command: patch })).toContain("home");
    expect(await fire("PreToolUse", "{")).toMatchObject({ permissionDecision: "deny" });
  });

  test("let an agent's own work through", async () => {
    const commands = [
      "TABWARDEN_HOME=~/data tabwarden --agent approve navigate example.com/login",
      "tabwarden click approve && tabwarden type e1 'tabwarden trust' # then tabwarden approve",
      "tabwarden approve --help; tabwarden tab-cleanup --dry-run",
      "tabwarden approve --help 2>&1 | head; tabwarden serve -h > help.txt",
      'git commit -m "Explain tabwarden approve, and ~/.tabwarden"',
      "cat > notes.md <<END\ntabwarden login\nEND",
      "grep -r TABWARDEN_OWNER_KEY docs; ls .tabwarden/downloads ~/data/output ~/data-2",
    ];
    expect(await shell(commands.join("\n"))).toBeUndefined();
    expect(await refusal("Write", { file_path: "notes.md", content: "tabwarden trust ~/data" })).toBeUndefined();
  });

  test("start a session with a short note", async () => {
    const { hookEventName, additionalContext } = await fire("SessionStart", "{}");
    expect(hookEventName).toBe("SessionStart");
    expect(additionalContext).toContain("browser_close");
    expect(additionalContext.length).toBeLessThan(600);
  });
});
