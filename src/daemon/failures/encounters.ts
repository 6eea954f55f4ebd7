// CAPTCHA encounters: one record and one word to the owner for each, however often its page is loaded.
import { Deadline } from "../../core/deadline.js";
import { quote } from "../../core/text.js";
import type { Encounter } from "../../store/incidents.js";
import type { Parts } from "../parts.js";
import { safeText, safeUrl } from "../tabs/checkpoints.js";
import type { Task } from "../tasks.js";

/** Who met something, and where. */
export interface Scene {
  task: Task;
  profile: string;
  tab: string | null;
  url: string;
  step: string;
}

/** After this long unseen, an unresolved CAPTCHA on the same route is a new encounter. */
const LASTS_MS = 60 * 60_000;
/** A widget that is drawn late makes a reloaded page look clear for a moment. */
const RETURNS_MS = 60_000;
const PASSED = "it went away by itself";
const TOLD = "stopped, and the owner was told";

function placeOf(scene: Scene): { origin: string; host: string; route: string } {
  const [, origin = "", host = "", route = "/"] = /^(\w+:\/\/([^/]*?)(?::\d+)?)(\/.*)?$/.exec(safeUrl(scene)) ?? [];
  return { origin, host, route };
}

export class Encounters {
  /** The notices that the owner has, by project and origin: a site that challenges every page makes one. */
  readonly #notices = new Map<string, Deadline>();

  constructor(readonly parts: Parts) {}

  /** `attempted` is false where the agent only looked at a page that it had already loaded. */
  met(scene: Scene, kind: string, observed: string, attempted: boolean): Encounter {
    const { task, profile, tab, step } = scene;
    const { incidents } = this.parts;
    const time = new Date().toISOString();
    const known = this.#current(scene);
    if (known) {
      if (known.state === "resolved") Object.assign(known, { state: "unresolved", outcome: TOLD });
      else if (!attempted) return known;
      Object.assign(known, { attempts: known.attempts + Number(attempted), lastSeenAt: time });
      incidents.save(task.project);
      return known;
    }
    const { origin, host, route } = placeOf(scene);
    const evidence = safeText(task, observed) ?? "";
    const met = { host, route, kind, profile, time, lastSeenAt: time, agent: task.agent, tab, step, evidence };
    const encounter: Encounter = { ...met, state: "unresolved", outcome: TOLD, attempts: 1 };
    incidents.addEncounter(task.project, encounter);
    const summary = `${quote(task.agent)} is stopped by a CAPTCHA (${kind}) at ${origin}${route}`;
    this.#tell(scene, summary);
    incidents.announce({ project: task.project, trigger: "block", tab, summary });
    return encounter;
  }

  /** The page at this address shows no CAPTCHA now. */
  passed(scene: Scene): void {
    this.conclude(scene, "resolved", PASSED);
  }

  /** Says what became of the unresolved encounter at this address, if there is one, and takes down its notice. */
  conclude(scene: Scene, state: Encounter["state"], outcome: string): void {
    const encounter = this.#current(scene);
    if (encounter?.state !== "unresolved") return;
    Object.assign(encounter, { state, outcome, lastSeenAt: new Date().toISOString() });
    this.parts.incidents.save(scene.task.project);
    this.#notices.get(`${scene.task.project} ${placeOf(scene).origin}`)?.abort(new Error(outcome));
  }

  #current(scene: Scene): Encounter | undefined {
    const { captchas } = this.parts.incidents.list(scene.task.project);
    if (captchas.length === 0) return undefined;
    const { host, route } = placeOf(scene);
    const last = captchas.findLast((one) => one.host === host && one.route === route && one.profile === scene.profile);
    const lastsMs = last?.state === "unresolved" ? LASTS_MS : last?.outcome === PASSED ? RETURNS_MS : 0;
    return last && Date.now() - Date.parse(last.lastSeenAt) < lastsMs ? last : undefined;
  }

  #tell(scene: Scene, summary: string): void {
    const { task, tab } = scene;
    const { origin } = placeOf(scene);
    const key = `${task.project} ${origin}`;
    if (this.#notices.has(key)) return;
    const until = new Deadline(task.life);
    this.#notices.set(key, until);
    until.onAbort(() => this.#notices.delete(key));
    const details = ["Answer it in that tab, or let the agent do without the page. No agent will answer it."];
    const { agent, project } = task;
    const id = this.parts.nextRequestId();
    this.parts.ownerRequests.tell({ id, kind: "captcha", agent, project, origin, tab, summary, details }, until);
  }
}
