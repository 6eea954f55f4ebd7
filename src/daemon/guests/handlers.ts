// What the actions that are open to guests do for a guest.
import { Rate } from "../../core/rate.js";
import { quote } from "../../core/text.js";
import type { ActionName } from "../../dashboard/table.js";
import type { Handlers, Viewer } from "../../dashboard/viewer.js";
import { Redactor } from "../../policy/redact.js";
import { ProjectFiles } from "../../store/project-files.js";
import { Watching } from "../live/watching.js";
import type { Tab } from "../tabs/tab.js";
import { Task } from "../tasks.js";
import { answerAsGuest } from "./approvals.js";
import { framesFor } from "./film.js";
import type { Guest } from "./guest.js";
import { ForGuest, notShared, toldToGuest } from "./refusals.js";
import { TAKEN_OVER } from "./sight.js";
import { Wheel } from "./wheel.js";

const MAX_WATCHED = 4;
const MAX_MESSAGE = 2000;

/** One guest's, whichever of their pages asks. */
export class GuestActions {
  /** Holds what the owner has allowed this guest. It is no agent's, and is in no list of tasks. */
  readonly task: Task;
  readonly #wheels = new WeakMap<Tab, Wheel>();
  readonly #watchings = new WeakMap<Viewer, Watching>();
  readonly #messages = new Rate(10, 0.5);
  readonly #departures = new Rate(20, 1);

  constructor(
    readonly guest: Guest,
    readonly tell: (notice: string) => void,
  ) {
    const { parts, project, name, life } = guest;
    const files = new ProjectFiles({ root: project, base: project, noFiles: "a guest has none" }, parts.home);
    this.task = new Task(`guest ${name}`, files, () => parts.nextRequestId(), new Redactor(parts.secrets.masked));
    life.onAbort((reason) => this.task.life.abort(reason));
  }

  get handlers(): Partial<Handlers> {
    const { guest } = this;
    const own = {
      "guest.leave": () => guest.end("left"),
      "guest.point": ({ at }) => guest.parts.guests.pointers.move(guest, at),
      "guest.say": ({ tab, text }) => this.#say(tab, text),
      "guest.openPort": ({ port }) => ({ url: guest.parts.sharedPorts.entrance(guest, port) }),
      "frame.watch": ({ tabs }, viewer) => this.#watching(viewer).replace(tabs.slice(0, MAX_WATCHED)),
      "frame.shown": ({ tab }, viewer) => this.#watching(viewer).shown(tab),
      "tab.input": ({ tab, events }, viewer) => {
        this.#watching(viewer).hurry();
        return this.#wheel(tab).give(events);
      },
      "tab.navigate": ({ tab, url }) => this.#toLeave(tab).navigate(url),
      "tab.history": ({ tab, go }) => this.#toLeave(tab).go(go),
      "tab.dialog": ({ tab, accept, text }) => this.#wheel(tab).answerDialog(accept, text),
      "card.approve": ({ id, scope }) => answerAsGuest(guest, id, scope),
      "card.deny": ({ id, note }) => answerAsGuest(guest, id, undefined, note),
    } satisfies Partial<Handlers>;
    const guarded = Object.entries(own).map(([name, handle]) => [
      name as ActionName,
      async (input: never, viewer: Viewer) => {
        try {
          return await handle(input, viewer);
        } catch (error) {
          throw toldToGuest(error);
        }
      },
    ]);
    return Object.fromEntries(guarded);
  }

  #watching(viewer: Viewer): Watching {
    const watching = this.#watchings.get(viewer) ?? new Watching(viewer, this.guest.parts.tabs, framesFor(this.guest));
    this.#watchings.set(viewer, watching);
    return watching;
  }

  #shared(id: string): Tab {
    const tab = this.guest.parts.tabs.get(id);
    if (tab && this.guest.sees(tab)) return tab;
    throw notShared();
  }

  #wheel(id: string): Wheel {
    const tab = this.#shared(id);
    if (tab.takeover) throw new ForGuest("tab_leased", TAKEN_OVER);
    const [known, page] = [this.#wheels.get(tab), tab.livePage()];
    if (known?.page === page && !known.life.aborted) return known;
    known?.life.abort(notShared());
    const wheel = new Wheel(this.guest, this.task, tab, page, this.tell);
    this.#wheels.set(tab, wheel);
    return wheel;
  }

  #toLeave(id: string): Wheel {
    if (this.#departures.take()) return this.#wheel(id);
    throw new ForGuest("rate_limit", "you have opened many pages in a short time. Wait a moment.");
  }

  /** To the owner, or to the agent that holds a shared tab. */
  #say(id: string | undefined, text: string): void {
    const { guest } = this;
    const { mail, dashboard, desktop } = guest.parts;
    const tab = id === undefined ? undefined : this.#shared(id);
    if (tab && (tab.free || tab.task.isOwners))
      throw new ForGuest("not_found", `no agent works in ${tab.id} now. Nothing was sent.`);
    if (!text.trim() || text.length > MAX_MESSAGE)
      throw new ForGuest("bad_input", `a message has 1 to ${MAX_MESSAGE} characters. Nothing was sent.`);
    if (!this.#messages.take())
      throw new ForGuest(
        "rate_limit",
        "you have sent many messages in a short time. This one was not sent. Wait a moment.",
      );
    const from = { name: guest.name, isOwner: false, isGuest: true };
    const to = tab?.task.agent ?? "owner";
    mail.post({ project: guest.project, guest: guest.id, from, to, text, addressees: tab ? [tab.task] : [] });
    guest.audit("guest message", "ok", { element: `to ${to}` });
    if (!tab && dashboard.pages === 0)
      desktop.notify("tabwarden", `the guest ${quote(guest.name)} says ${quote(text)}`, "dashboard");
    dashboard.refresh();
  }
}
