// `tabwarden join`, a bundle that the command loads on demand.
import { userInfo } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { describeError, Failure } from "../core/errors.js";
import { isConfidential } from "../core/hosts.js";
import { decodeJoinCode, isCutShort } from "../core/join-code.js";
import { clip, count, tail } from "../core/text.js";
import { readConfig } from "../store/config.js";
import { Home } from "../store/home.js";
import { notJoined } from "../store/visits.js";
import { type AgentClient, DaemonClient } from "../wire/client.js";
import type { Identity } from "../wire/messages.js";
import type { JoinOptions, Visit } from "../wire/visit.js";
import { Follower } from "./follow.js";
import { Host, TurnedAway } from "./host.js";
import { Memberships } from "./memberships.js";

export { savingScreenshots } from "./screenshots.js";

const LOOK_MS = 250;
const PENDING = 3;

export interface Person {
  /** The agent that follows, in this home. */
  identity: Identity;
  /** `undefined` where no person can be asked. */
  confirm(question: string): Promise<boolean | undefined>;
}

function hostOf(memberships: Memberships, profile: string): Host {
  const joined = memberships.read(profile);
  if (joined) return new Host(joined.origin, joined.key);
  throw notJoined(profile);
}

export function isOwnProfile(home: Home, profile: string): boolean {
  return new Memberships(home).isOwnProfile(profile);
}

/** It reads the membership at each call, so that a running agent goes on after a new invitation. */
export function joinedClient(home: Home, profile: string): AgentClient {
  return {
    async call(tool, input, signal) {
      try {
        return await hostOf(new Memberships(home), profile).call(tool, input, signal);
      } catch (error) {
        return { status: "error", text: describeError(error) };
      }
    },
  };
}

async function agreeTo(
  origin: string,
  memberships: Memberships,
  expected: string | undefined,
  person: Person,
): Promise<void> {
  const url = new URL(origin);
  const refused = (why: string, next: string): Failure =>
    new Failure("denied", `the code points at ${origin}, ${why}. Nothing was sent. ${next}`);
  if (!isConfidential(url)) throw refused("which has no TLS", "Ask its owner to serve over TLS or a tunnel.");
  if (expected !== undefined) {
    if ([origin, url.host, url.hostname].includes(expected.trim().toLowerCase())) return;
    throw refused(`not at ${tail(clip(expected, 100))}`, "Check the code with whoever gave it to you.");
  }
  if (memberships.knows(origin)) return;
  const question = `This code points at ${origin}, which you have not joined before. Your agent would read what it sends. Connect?`;
  if (await person.confirm(question)) return;
  throw refused("which you have not joined before", `If you expect that host, say so with --host ${url.host}.`);
}

async function redeem(code: string, options: JoinOptions, memberships: Memberships, person: Person): Promise<void> {
  const { as: profile, name = userInfo().username } = options;
  if (isCutShort(code))
    throw new Failure("bad_input", "that join code is incomplete. Nothing was sent. Copy all of it, as one word.");
  const invitation = decodeJoinCode(code);
  if (!invitation)
    throw new Failure(
      "bad_input",
      "that is not a join code. Pass the whole word that starts with tw1_; a link is for a browser.",
    );
  if (memberships.isOwnProfile(profile))
    throw new Failure(
      "bad_input",
      `${profile} is one of your own profiles. Nothing was sent, so the code still works. Run this again with another name, such as --as ${profile.slice(0, 58)}-visit, and give your agent that name as its --profile.`,
    );
  const { origin, secret } = invitation;
  await agreeTo(origin, memberships, options.host, person);
  const earlier = memberships.read(profile);
  memberships.write(profile, { origin, key: await new Host(origin).redeem(secret, name) });
  if (earlier) await new Host(earlier.origin, earlier.key).leave().catch(() => undefined);
}

/** The host ends the wait when its request expires. */
async function admission(host: Host, patienceMs: number): Promise<Visit> {
  const end = performance.now() + patienceMs;
  let visit = await host.visit();
  if (visit.state === "waiting") console.error(`waiting for the owner to let ${visit.name} in`);
  while (visit.state === "waiting" && performance.now() < end) visit = await sleep(LOOK_MS).then(() => host.visit());
  return visit;
}

function report(visit: Visit, host: Host, { as: profile, json, follow }: JoinOptions): void {
  const { name, role, state, tabs } = visit;
  if (json) console.log(JSON.stringify({ profile, host: host.origin, ...visit }));
  else if (state === "waiting")
    console.log("pending: the owner has yet to let you in. Run tabwarden join to wait again.");
  else {
    console.log(`joined ${host.origin} as ${name} (${role}), with ${count(tabs.length, "shared tab")}`);
    if (!follow)
      console.log(
        `your agent works there with: tabwarden mcp --profile ${profile}\nor from a shell: tabwarden --profile ${profile} tabs`,
      );
  }
}

async function showEntrance(host: Host, port: number, { json }: JoinOptions): Promise<number> {
  const url = await host.entrance(port);
  console.log(json ? JSON.stringify({ url }) : `${url}\nOpen it in your browser within a minute. It works once.`);
  return 0;
}

async function leave(host: Host, memberships: Memberships, { as: profile, json }: JoinOptions): Promise<number> {
  await host.leave().catch((error: unknown) => {
    if (!(error instanceof TurnedAway)) console.error(`note: the owner was not told. ${describeError(error)}`);
  });
  memberships.remove(profile);
  console.log(json ? JSON.stringify({ profile, left: true }) : `left ${host.origin}`);
  return 0;
}

/** Gives the exit status. Without a code it goes on with the last one that was joined under that name. */
export async function join(code: string | undefined, options: JoinOptions, person: Person): Promise<number> {
  const home = new Home();
  const memberships = new Memberships(home);
  const own = new DaemonClient(home, person.identity);
  try {
    if (code !== undefined && !options.leave) await redeem(code, options, memberships, person);
    const host = hostOf(memberships, options.as);
    if (options.leave) return await leave(host, memberships, options);
    const isWatched = options.follow || process.stderr.isTTY;
    const visit = await admission(host, isWatched ? 86_400_000 : readConfig(home).wait_budget);
    if (options.port && visit.state === "admitted") return await showEntrance(host, options.port, options);
    report(visit, host, options);
    if (visit.state === "waiting") return PENDING;
    if (!options.follow) return 0;
    const say = options.json ? console.error : console.log;
    const { anyProfile, profile } = person.identity;
    say(`following: the shared tabs open in your own tabwarden's browser${anyProfile ? "" : `, profile ${profile}`}`);
    say("see them there, or in tabwarden dashboard. Ctrl-C ends the following, and not your visit");
    return await new Follower(host, own, say).run();
  } catch (error) {
    console.error(describeError(error));
    return 1;
  } finally {
    own.close();
  }
}
