import { existsSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { count, tail } from "../core/text.js";
import { describeTunnel } from "../core/tunnel-state.js";
import { Home } from "../store/home.js";
import { joinedHost, joinedNames } from "../store/visits.js";
import { Link, LinkLost } from "../wire/link.js";
import type { DaemonStatus, ReachStatus } from "../wire/messages.js";
import { connectOrStart } from "../wire/start-daemon.js";
import { type AgentOptions, identityOf } from "./agent-options.js";
import { keyFromEnvironment } from "./owner-key.js";

function unlessGone(error: unknown): undefined {
  if (!(error instanceof LinkLost)) throw error;
}

async function askStatus(home: Home): Promise<DaemonStatus | undefined> {
  const link = await Link.connect(home);
  return link
    ?.request("status", null)
    .catch(unlessGone)
    .finally(() => link.close());
}

/** For when no daemon runs. One would take a damaged file for a pause of all, and say so. */
function storedPausedAgents(home: Home): NonNullable<DaemonStatus["pausedAgents"]> {
  try {
    const { agents } = JSON.parse(readFileSync(home.file("paused-agents.json"), "utf8")) as { agents: object[] };
    return agents.map(Object).map(({ agent, project }) => ({ agent: String(agent), project: String(project) }));
  } catch {
    return [];
  }
}

type StoredLoan = Record<"tab" | "task" | "agent" | "stage", string>;

/** For when no daemon runs. The next one returns these tabs, or says that their file is damaged. */
function storedLoans(home: Home): NonNullable<DaemonStatus["unresolved"]> {
  try {
    const { loans } = JSON.parse(readFileSync(home.file("borrowed.json"), "utf8")) as { loans: StoredLoan[] };
    const away = loans.filter(({ stage }) => stage.startsWith("mov"));
    return [...new Map(away.map(({ task, agent }) => [task, agent]))].map(([task, agent]) => ({
      task,
      agent: String(agent),
      state: "unresolved",
      tabs: away.filter((one) => one.task === task).map(({ tab }) => ({ tab, problem: "the daemon is not running" })),
    }));
  } catch {
    return [];
  }
}

function reachLines(what: string, { url, listen, tunnel }: ReachStatus): string[] {
  return [`${what} ${url}, listening on ${listen}`, ...(tunnel ? [`tunnel   ${describeTunnel(tunnel)}`] : [])];
}

function printStatus(command: Command, home: Home, status: DaemonStatus | undefined): void {
  const { json, profile = "default" } = command.optsWithGlobals<AgentOptions & { json?: boolean }>();
  const {
    browsers = [],
    unreachable = [],
    tabs = [],
    unresolved = storedLoans(home),
    pausedAgents = storedPausedAgents(home),
  } = status ?? {};
  const paused = status?.paused ?? existsSync(home.file("paused.json"));
  const joined = joinedNames(home).map((name) => ({ profile: name, host: joinedHost(home, name) }));
  if (json) {
    const named = command.optsWithGlobals<AgentOptions>().profile !== undefined;
    const browser = browsers.find((running) => running.profile === profile) ??
      (named ? undefined : browsers[0]) ?? { pid: null };
    console.log(
      JSON.stringify({
        home: home.path,
        daemon: { pid: status?.pid ?? null, version: status?.version ?? null },
        paused,
        pausedAgents,
        browser,
        browsers,
        ...(unreachable.length > 0 && { unreachable }),
        dashboard: status?.dashboard ?? null,
        serving: status?.serving ?? null,
        sharedPorts: status?.sharedPorts ?? [],
        guests: status?.guests ?? 0,
        joined,
        tabs,
        ...(unresolved.length > 0 && { unresolved }),
      }),
    );
    return;
  }
  const lines = [
    `home     ${home.path}`,
    `daemon   ${status ? `process ${status.pid}, version ${status.version}` : "not running"}`,
    ...(paused ? ["agents   paused; the owner ends that with tabwarden resume"] : []),
    ...pausedAgents.map(({ agent, project }) => `paused   ${tail(agent)} in ${tail(project)}`),
    ...browsers.map(
      ({ profile: name, pid, product, mode, remote }) =>
        `browser  ${pid === null ? `${remote ? "remote" : "the owner's"}, ${product}` : `process ${pid}, ${product}, ${mode}`}, profile ${name}`,
    ),
    ...unreachable.map((name) => `browser  remote, out of reach, profile ${name}; tabwarden keeps trying`),
    ...(browsers.length + unreachable.length === 0 ? ["browser  not running"] : []),
    ...(status?.dashboard
      ? [`view     dashboard on port ${status.dashboard.port}, with ${count(status.dashboard.viewers, "page")} open`]
      : []),
    ...(status?.serving ? reachLines("serving ", status.serving) : []),
    ...(status?.sharedPorts ?? []).flatMap((share) => reachLines(`sharing  port ${share.port} at`, share)),
    ...(status?.guests ? [`guests   ${status.guests}; see tabwarden guests`] : []),
    ...joined.map(({ profile: name, host }) => `joined   ${host ?? "an unknown host"}, as the profile ${name}`),
    ...tabs.map(
      ({ id, agent, url, borrowed }) => `tab      ${id} ${url} (${borrowed ? "borrowed by " : ""}${tail(agent)})`,
    ),
    ...unresolved.flatMap(({ task, agent, tabs: left }) =>
      left.map(
        ({ tab, problem }) =>
          `task     ${task} (${tail(agent)}) is unresolved: ${tab} was not returned (${problem}); try tabwarden take-back ${tab}`,
      ),
    ),
  ];
  console.log(lines.join("\n"));
}

function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // In a container without an init process, one that has exited stays listed as a zombie.
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** Whether there was a daemon. Returns once it and its browsers are gone. */
async function stopDaemon(home: Home): Promise<boolean> {
  const link = await Link.connect(home);
  if (!link) return false;
  const status = await link.request("status", null).catch(unlessGone);
  await link.request("stop", null).catch(unlessGone);
  await link.closed;
  for (let waited = 0; status && isRunning(status.pid) && waited < 2000; waited += 10) await sleep(10);
  return true;
}

export function addDaemonCommands(program: Command): void {
  program
    .command("start")
    .description("start the daemon and its browser now; any call also starts them")
    .option("--json", "print the status as JSON")
    .action(async (_options: unknown, command: Command) => {
      const home = new Home();
      const link = await connectOrStart(home);
      try {
        const { profile, anyProfile } = identityOf(command, "cli", true);
        const launched = await link.request("launch", { profile, anyProfile, ownerKey: keyFromEnvironment });
        if (keyFromEnvironment && !launched?.hasKey)
          console.error("note: this home is not new, so it did not take your key. Run tabwarden key set.");
        if (launched?.note) console.error(launched.note);
        printStatus(command, home, await link.request("status", null));
      } finally {
        link.close();
      }
    });
  program
    .command("stop")
    .description("close all tabs, the browsers and the daemon; logins are kept")
    .option("--json", "print {stopped}")
    .action(async ({ json }: { json?: boolean }) => {
      const stopped = await stopDaemon(new Home());
      console.log(json ? JSON.stringify({ stopped }) : stopped ? "stopped" : "not running");
    });
  program
    .command("status")
    .description("show the daemon, its browsers and their tabs; starts nothing")
    .option("--json", "print JSON")
    .action(async (_options: unknown, command: Command) => {
      const home = new Home();
      printStatus(command, home, await askStatus(home));
    });
}
