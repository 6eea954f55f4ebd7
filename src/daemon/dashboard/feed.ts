// Keeps the open pages' cards, overview and messages current. It costs nothing while no page is open.
import type { Events } from "../../dashboard/table.js";
import type { Viewer } from "../../dashboard/viewer.js";
import type { Parts } from "../parts.js";
import { cardsOf } from "./cards.js";
import { overviewOf } from "./overview.js";

const LOOK_MS = 300;
const SOON_MS = 10;

type State = Pick<Events, "cards" | "overview" | "messages">;

export class Feed {
  readonly #sent = new Map<keyof State, string>();
  #timer: NodeJS.Timeout | undefined;
  #isSoon = false;

  constructor(
    readonly parts: Parts,
    readonly viewers: ReadonlySet<Viewer>,
  ) {}

  greet(newcomer: Viewer): void {
    this.#look(newcomer);
  }

  soon(): void {
    if (this.viewers.size === 0 || this.#isSoon) return;
    this.#lookIn(SOON_MS);
    this.#isSoon = true;
  }

  #lookIn(ms: number): void {
    clearTimeout(this.#timer);
    this.#isSoon = false;
    if (this.viewers.size > 0) this.#timer = setTimeout(() => this.#look(), ms);
  }

  #look(newcomer?: Viewer): void {
    const { parts } = this;
    this.#lookIn(LOOK_MS);
    const state: State = { cards: cardsOf(parts), overview: overviewOf(parts), messages: parts.mail.list() };
    for (const event of ["cards", "overview", "messages"] as const) {
      const text = JSON.stringify(state[event]);
      const isNew = text !== this.#sent.get(event);
      this.#sent.set(event, text);
      for (const viewer of this.viewers) if (isNew || viewer === newcomer) viewer.send(event, state[event]);
    }
  }
}
