// What of the inventory and the queue outlasts the daemon.
import { type OpenTab, type OpenTabs, openTabsFile, type SavedRequest } from "../../store/open-tabs.js";
import type { VersionedFile } from "../../store/versioned.js";
import type { Parts } from "../parts.js";
import type { Task } from "../tasks.js";
import { entryOf } from "./inventory.js";

const MAX_KEPT = 200;
const RESUMABLE_MS = 7 * 86_400_000;

export class SavedTabs {
  readonly #file: VersionedFile<OpenTabs>;
  /** What earlier daemons had open, until each holder has been told. */
  #lost: OpenTab[];
  /** Requests that keep their place in the queue, and are served only once their agent comes back for them. */
  #dormant: SavedRequest[];
  #saved = "";
  #soon: NodeJS.Immediate | undefined;
  #stopping = false;

  constructor(readonly parts: Parts) {
    this.#file = openTabsFile(parts.home);
    const { tabs = [], queue = [] } = this.#file.read() ?? {};
    this.#lost = tabs.slice(-MAX_KEPT);
    this.#dormant = queue.filter(({ since }) => Date.now() - since < RESUMABLE_MS).slice(-MAX_KEPT);
  }

  lost(project?: string): OpenTab[] {
    return this.#lost.filter((tab) => project === undefined || tab.project === project);
  }

  dormant(project?: string): SavedRequest[] {
    return this.#dormant.filter((request) => project === undefined || request.project === project);
  }

  take({ project, agent }: Task, id: string): SavedRequest | undefined {
    return this.#takeOut(this.dormant(project).find((request) => request.id === id && request.agent === agent));
  }

  keep(request: SavedRequest): void {
    this.#dormant = [...this.#dormant, request].slice(-MAX_KEPT);
    this.saveSoon();
  }

  /** The dormant request that a call takes up by making the same wish again. */
  claim(wish: Omit<SavedRequest, "id" | "since">): SavedRequest | undefined {
    const keys = ["agent", "profile", "url", "urlWithheld"] as const;
    return this.#takeOut(this.dormant(wish.project).find((one) => keys.every((key) => one[key] === wish[key])));
  }

  /** Tells a new task of the tabs that its agent had under the last daemon. */
  inherit(task: Task): void {
    const own = this.lost(task.project).filter(({ agent }) => agent === task.agent);
    this.#lost = this.#lost.filter((tab) => !own.includes(tab));
    for (const tab of own) {
      this.parts.checkpoints.saveLost(tab);
      if (tab.entry?.lease === "free") continue;
      task.losses.add(tab, tab.stopped ? "daemon-stopped" : "daemon-died");
      task.current.select(tab.profile, tab.id);
    }
    if (own.length > 0) this.saveSoon();
  }

  /** Their lost tabs leave checkpoints, and nobody is told of them. */
  forgetAgents(isMeant: (one: Pick<Task, "project" | "agent">) => boolean): void {
    for (const tab of this.#lost.filter(isMeant)) this.parts.checkpoints.saveLost(tab);
    this.#lost = this.#lost.filter((tab) => !isMeant(tab));
    this.#dormant = this.#dormant.filter((request) => !isMeant(request));
    this.saveSoon();
  }

  saveSoon(): void {
    this.parts.lastTabs.noteSoon();
    this.#soon ??= setImmediate(() => {
      this.#soon = undefined;
      if (!this.#stopping) this.#save(false);
    });
  }

  /** Records what is open for the next daemon, which the browsers' closing must not then erase. */
  shutDown(): void {
    this.#save(true);
    this.#stopping = true;
  }

  #takeOut(request: SavedRequest | undefined): SavedRequest | undefined {
    this.#dormant = this.#dormant.filter((other) => other !== request);
    if (request) this.saveSoon();
    return request;
  }

  #save(stopped: boolean): void {
    const { tabs, queue } = this.parts;
    const open = tabs
      .all()
      .filter(({ free, seat, tenure }) => tenure === "opened" && (!free || seat?.guards.size))
      .map((tab) => {
        const { id, agent, project, profile, url, idleForMs: _, ...entry } = entryOf(tab);
        return { id, agent: agent ?? tab.task.agent, project, profile, url, stopped, entry };
      });
    const waiting = queue.waiting().flatMap(({ saved }) => saved ?? []);
    const state = { tabs: [...this.#lost, ...open], queue: [...this.#dormant, ...waiting] };
    if (JSON.stringify(state) === this.#saved) return;
    this.#saved = JSON.stringify(state);
    this.#file.write(state);
  }
}
