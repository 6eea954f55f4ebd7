// Messages between agents and the owner. They are addressed to an agent and not to its task, so one that is sent just
// before a task ends arrives in the next.
import { pushBounded, setBounded } from "../../core/bounded.js";
import { Failure } from "../../core/errors.js";
import { count, quote } from "../../core/text.js";
import type { Message } from "../../dashboard/views.js";
import type { Task } from "../tasks.js";

const MAX_LENGTH = 2000;
const MAX_UNREAD = 30;
const MAX_KEPT = 200;
const MAX_MAILBOXES = 1000;
/** Of one result, which has its own things to say. */
const SHARE_BYTES = 3000;

export type Addressee = Pick<Task, "project" | "agent">;

interface Letter extends Omit<Message, "awaited"> {
  addressees: readonly Addressee[];
}

function keyOf({ project, agent }: Addressee): string {
  return JSON.stringify([project, agent]);
}

function lineOf({ from, to, text }: Letter): string {
  const sender = from.isOwner ? "the owner" : `the ${from.isGuest ? "guest" : "agent"} ${quote(from.name)}`;
  return `message: from ${sender}${to === "all" ? " to all" : ""}: ${quote(text)}`;
}

export class Mail {
  readonly #kept: Letter[] = [];
  readonly #unread = new Map<string, Letter[]>();
  #lastId = 0;

  /** Returns those whose mailboxes are full, and so do not get it. The owner's word always has room. */
  post(letter: Omit<Letter, "id" | "time">): Addressee[] {
    const { text, from, addressees } = letter;
    if (!text.trim() || text.length > MAX_LENGTH)
      throw new Failure(
        "bad_input",
        `a message has 1 to ${MAX_LENGTH} characters. Nothing was sent. Shorten or split it.`,
      );
    const room = from.isOwner ? 2 * MAX_UNREAD : MAX_UNREAD;
    const full = addressees.filter((one) => this.#unreadOf(one).length >= room);
    if (full.length > 0 && full.length === addressees.length) {
      const names = full.map(({ agent }) => quote(agent)).join(", ");
      throw new Failure(
        "queue_full",
        `${names} has ${room} unread messages. Nothing was sent. Wait until it has made a call.`,
      );
    }
    const reached = addressees.filter((one) => !full.includes(one)).map(({ project, agent }) => ({ project, agent }));
    const posted = { ...letter, addressees: reached, id: ++this.#lastId, time: new Date().toISOString() };
    pushBounded(this.#kept, posted, MAX_KEPT);
    for (const one of reached) setBounded(this.#unread, keyOf(one), [...this.#unreadOf(one), posted], MAX_MAILBOXES);
    return full;
  }

  /** The lines of the oldest unread messages, which now count as read. Without `room`, at least one. */
  take(to: Addressee, room?: () => number): string[] {
    const unread = this.#unread.size > 0 ? this.#unreadOf(to) : [];
    if (unread.length === 0) return [];
    const lines: string[] = [];
    let left = Math.min(room?.() ?? SHARE_BYTES, SHARE_BYTES);
    for (const line of unread.map(lineOf)) {
      left -= Buffer.byteLength(line) + 1;
      if (left < 0 && (room || lines.length > 0)) break;
      lines.push(line);
    }
    if (lines.length === 0) return lines;
    unread.splice(0, lines.length);
    if (unread.length === 0) this.#unread.delete(keyOf(to));
    else lines.push(`note: ${count(unread.length, "more message")} for you; browser_team inbox has all`);
    return lines;
  }

  /** All that an agent has been sent, read or not. */
  inbox(to: Addressee): string[] {
    const key = keyOf(to);
    const kept = this.#kept.filter(({ addressees }) => addressees.some((one) => keyOf(one) === key));
    const all = new Set([...this.#unreadOf(to), ...kept]);
    this.#unread.delete(key);
    return [...all].sort((a, b) => a.id - b.id).map(lineOf);
  }

  /** The owner still sees what was sent to them. */
  forgetAgents(isMeant: (one: Addressee) => boolean): void {
    for (const letter of new Set([...this.#kept, ...[...this.#unread.values()].flat()])) {
      for (const one of letter.addressees.filter(isMeant)) this.#unread.delete(keyOf(one));
      letter.addressees = letter.addressees.filter((one) => !isMeant(one));
    }
  }

  list(): Message[] {
    return this.#kept.map((letter) => {
      const { addressees, ...message } = letter;
      const awaited = addressees.filter((one) => this.#unreadOf(one).includes(letter)).map(({ agent }) => agent);
      return { ...message, awaited };
    });
  }

  #unreadOf(to: Addressee): Letter[] {
    return this.#unread.get(keyOf(to)) ?? [];
  }
}
