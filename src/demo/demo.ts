import { ignore } from "../core/deadline.js";
import { messageOf } from "../core/errors.js";
import { connectOrStart } from "../wire/start-daemon.js";
import { Audience } from "./audience.js";
import { type Check, checkWork } from "./checks.js";
import { Narrator } from "./narrator.js";
import { Owner } from "./owner.js";
import { startSite } from "./site/server.js";
import { Stage } from "./stage.js";
import { type AgentReport, Troupe } from "./troupe.js";

interface Outcome {
  ok: boolean;
  agents: AgentReport[];
  checks: Check[];
  /** Why the demo did not run to its end. */
  error?: string;
}

/** Rejects at Ctrl-C and its like, which then no longer end the process before it has cleaned up. */
function interruption(): Promise<never> {
  const interrupted = new Promise<never>((_, reject) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => reject(new Error("interrupted")));
  });
  interrupted.catch(() => undefined);
  return interrupted;
}

/** Starts the browser before any agent, so that one that cannot start gives one clear message. Returns its name. */
async function startBrowser({ home }: Stage, ownerKey: string): Promise<string> {
  const link = await connectOrStart(home);
  try {
    await link.request("launch", { profile: "default", ownerKey });
    return (await link.request("status", null)).browsers[0]?.product ?? "Chromium";
  } catch (error) {
    throw new Error(`no browser could start.\n${messageOf(error)}`);
  } finally {
    link.close();
  }
}

async function play(narrator: Narrator, showsDashboard: boolean): Promise<Outcome> {
  const interrupted = interruption();
  const stage = new Stage();
  const owner = new Owner(stage, (step) => narrator.step("owner", step));
  const troupe = new Troupe(narrator, owner);
  const site = await startSite();
  try {
    // Not interrupted: a daemon or browser that is half started would escape the clean-up.
    narrator.opening(await startBrowser(stage, owner.key), site.url);
    const audience = showsDashboard ? new Audience(owner, narrator) : undefined;
    owner.audience = audience;
    await Promise.race([interrupted, audience?.invite()]);
    narrator.beginning();
    const agents = await Promise.race([interrupted, troupe.perform(stage, site.url)]);
    const checks = checkWork(site, troupe.replies);
    narrator.checks(checks);
    // The work is done, so Ctrl-C is now one more way to end it.
    await Promise.race([interrupted, audience?.linger()]).catch(ignore);
    return { ok: [...agents, ...checks].every(({ ok }) => ok), agents, checks };
  } finally {
    // The agents go first, or a call of theirs could start another daemon.
    await troupe.close();
    site.close();
    stage.remove();
  }
}

function whyFailed({ error, agents }: Outcome): string {
  const stopped = agents.filter(({ ok }) => !ok).map((agent) => `${agent.name}: ${agent.error}`);
  return error ?? (stopped.join("; ") || "a check above did not hold");
}

/** Returns whether every agent did its work and the site really received it. */
export async function runDemo({ json = false, dashboard }: { json?: boolean; dashboard?: boolean }): Promise<boolean> {
  const narrator = new Narrator(json);
  const outcome = await play(narrator, !json && (dashboard ?? process.stdout.isTTY === true)).catch(
    (error: unknown): Outcome => ({ ok: false, agents: [], checks: [], error: messageOf(error) }),
  );
  if (json) console.log(JSON.stringify(outcome));
  else if (outcome.ok) narrator.success(process.uptime());
  else console.error(`The demo failed: ${whyFailed(outcome)}`);
  return outcome.ok;
}
