// Guests' pages on the listener for others. No session of the owner's is known here.
import { Rate } from "../../core/rate.js";
import { isSigned } from "../../dashboard/access.js";
import type { PageHost } from "../../dashboard/server.js";
import type { Role } from "../../dashboard/table.js";
import { Viewer, type ViewerSocket } from "../../dashboard/viewer.js";
import type { Parts } from "../parts.js";
import type { Guest } from "./guest.js";
import { stayOf } from "./guests-view.js";
import { GuestActions } from "./handlers.js";

/** Those who have gone are remembered, so that their page can say why. */
const MAX_REMEMBERED = 200;
const MAX_PAGES = 4;
const LOOK_MS = 200;

function roleOf({ state, role }: Guest): Role {
  return state === "admitted" ? role : "waiting";
}

/** One guest's open pages. */
class Seat {
  readonly #viewers = new Map<Viewer, { role: Role; told: string }>();
  readonly #actions: GuestActions;
  readonly #pace = new Rate(400, 150);
  #timer: NodeJS.Timeout | undefined;

  constructor(readonly guest: Guest) {
    this.#actions = new GuestActions(guest, (notice) => {
      for (const viewer of this.#viewers.keys()) viewer.send("notice", notice);
    });
  }

  open(socket: ViewerSocket, publicKey: string): void {
    const { guest } = this;
    const role = roleOf(guest);
    if (this.#viewers.size >= MAX_PAGES) [...this.#viewers.keys()][0]?.signOut();
    const viewer = new Viewer(socket, publicKey, role, this.#actions.handlers, (cost) => this.#pace.take("", cost));
    this.#viewers.set(viewer, { role, told: "" });
    this.#count();
    viewer.life.onAbort(() => {
      this.#viewers.delete(viewer);
      guest.parts.guests.pointers.move(guest, null);
      this.#count();
    });
    this.look();
  }

  /** Tells the pages what has changed. A guest who has gone hears that, and nothing after it. */
  look(): void {
    clearTimeout(this.#timer);
    if (this.#viewers.size === 0) return;
    this.#timer = setTimeout(() => this.look(), LOOK_MS).unref();
    const { guest } = this;
    const [role, stay] = [roleOf(guest), stayOf(guest, this.#actions.task.holds.any)];
    const told = JSON.stringify(stay);
    for (const [viewer, last] of this.#viewers) {
      if (last.role !== role) viewer.become(role);
      if (last.told !== told) viewer.send("stay", stay);
      Object.assign(last, { role, told });
      if (guest.state === "gone") viewer.signOut();
    }
  }

  #count(): void {
    this.guest.pages = this.#viewers.size;
    this.guest.parts.dashboard.refresh();
  }
}

export class GuestPages implements PageHost {
  readonly folder = "guest";
  /** By the public key of the guest's browser. */
  readonly #seats = new Map<string, Seat>();

  constructor(readonly parts: Parts) {
    const look = (): void => {
      for (const seat of this.#seats.values()) seat.look();
    };
    parts.guests.changed.watch(look);
  }

  enrol(code: string, publicKey: string, name = ""): boolean {
    const guest = this.parts.guests.redeem(code, name);
    if (!guest) return false;
    // A browser is one guest at a time.
    this.#seats.get(publicKey)?.guest.end("left");
    const gone = [...this.#seats].filter(([, seat]) => seat.guest.state === "gone");
    for (const [key] of gone.slice(0, -MAX_REMEMBERED)) this.#seats.delete(key);
    this.#seats.set(publicKey, new Seat(guest));
    return true;
  }

  admit(challenge: string, publicKey: string, signature: string, socket: ViewerSocket): boolean {
    const seat = this.#seats.get(publicKey);
    if (!seat || !isSigned(publicKey, challenge, signature)) return false;
    seat.open(socket, publicKey);
    return true;
  }
}
