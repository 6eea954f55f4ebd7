// A home's chats: starting them, and telling any agent of the project how they stand.
import { type Deadline, Signal } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import { clip, quote } from "../../core/text.js";
import { providerNamed } from "../../flows/providers.js";
import { normalizeUrl } from "../../policy/urls.js";
import type { ChatAccess, ChatState } from "../../tools/chat.js";
import type { ToolContext } from "../../tools/define.js";
import type { Call } from "../call.js";
import type { Parts } from "../parts.js";
import { Chat } from "./chat.js";

const MAX_CHATS = 100;
const MAX_LISTED = 10;
/** How long a send waits for a tab that may be about to come free, before it leaves the chat in the queue. */
const QUEUE_PATIENCE_MS = 8000;
const CHECK_MS = 200;

function stateOf(chat: Chat): ChatState {
  const { id, provider, tab, state, text, sent, failure, note, hold } = chat;
  const { redactor } = chat.call.task;
  const done = sent ? "The prompt was sent." : "The prompt was not sent.";
  return {
    id,
    provider: provider.name,
    tab: tab?.id ?? null,
    state,
    sent,
    text: redactor.apply(text),
    ...(failure && { failure: { code: failure.code, message: redactor.apply(`${failure.message} ${done}`) } }),
    ...(hold && { request: hold.id, waitingFor: redactor.apply(hold.text()) }),
    ...(note && { note }),
  };
}

export class Chats {
  readonly changed = new Signal();
  /** The oldest first. */
  #chats: Chat[] = [];

  constructor(readonly parts: Parts) {}

  /** `contextFor` gives the call's steps another deadline, since they go on after it. */
  accessFor(call: Call, deadline: Deadline, contextFor: (life: Deadline) => ToolContext): ChatAccess {
    return {
      send: (names, prompt, newTab) => this.#send(call, deadline, this.#start(call, names, prompt, newTab, contextFor)),
      poll: (ids, wait) => this.#poll(call, deadline, ids, wait),
    };
  }

  #start(
    call: Call,
    names: string[],
    prompt: string,
    newTab: boolean | undefined,
    contextFor: (life: Deadline) => ToolContext,
  ): Chat[] {
    const { task, caller } = call;
    const providers = [...new Set(names.map((name) => name.toLowerCase()))]
      .map((name) => providerNamed(this.parts.home, name))
      .map((provider) => ({ ...provider, url: normalizeUrl(provider.url) }));
    this.#makeRoom(providers.length);
    return providers.map((provider) => {
      const isMyLast = ({ provider: { name }, call: other, sent, isOver }: Chat): boolean =>
        name === provider.name &&
        (sent || !isOver) &&
        other.task.project === task.project &&
        other.task.agent === task.agent &&
        other.task.remote === task.remote &&
        other.caller.profile === caller.profile;
      const after = newTab === false ? this.#chats.findLast(isMyLast) : undefined;
      const chat = new Chat(this.parts.nextRequestId().replace("r", "c"), provider, call, this.parts);
      this.#chats.push(chat);
      void chat.run(contextFor(chat.life), prompt, { fresh: newTab === true, after });
      return chat;
    });
  }

  #makeRoom(wanted: number): void {
    const excess = this.#chats.length + wanted - MAX_CHATS;
    const dropped = this.#chats.filter(({ isOver }) => isOver).slice(0, Math.max(0, excess));
    if (dropped.length < excess)
      throw new Failure(
        "queue_full",
        `${MAX_CHATS} chats would be under way. Nothing was sent. Let some finish first.`,
      );
    this.#chats = this.#chats.filter((chat) => !dropped.includes(chat));
  }

  /** Returns once each prompt is sent, has failed, or waits for a tab. Withdrawing the call withdraws those not sent. */
  async #send(call: Call, deadline: Deadline, chats: Chat[]): Promise<ChatState[]> {
    call.data = () => chats.map(stateOf);
    const unlink = deadline.onAbort((reason) => {
      for (const chat of chats) if (!chat.sent) chat.life.abort(reason);
    });
    deadline.describeWait(() => `${chats.map(({ id, provider }) => `${id} (${provider.name})`).join(", ")} to be sent`);
    const patience = performance.now() + Math.min(QUEUE_PATIENCE_MS, this.parts.config.lastGood.wait_budget / 2);
    const isPlaced = (chat: Chat): boolean =>
      chat.sent || chat.isOver || (chat.isQueued && performance.now() > patience);
    while (!(await this.changed.until(() => chats.every(isPlaced), CHECK_MS, deadline)));
    unlink();
    return chats.map(stateOf);
  }

  async #poll(call: Call, deadline: Deadline, ids: string[], wait: boolean): Promise<ChatState[]> {
    const { project, remote } = call.task;
    const ours = this.#chats.filter(
      ({ call: { task } }) => task.project === project && (!remote || task.remote === remote),
    );
    const named = ids.map((id) => {
      const chat = ours.find((one) => one.id === id.toLowerCase());
      if (chat) return chat;
      const known = ours.slice(-MAX_LISTED).map((one) => one.id);
      const next = known.length > 0 ? `The latest are ${known.join(", ")}.` : "Send a prompt first.";
      throw new Failure(
        "not_found",
        `this project has no chat ${quote(clip(id, 20))}; chats are forgotten when the daemon stops. ${next}`,
      );
    });
    const chats =
      named.length > 0 ? named : ours.filter((chat) => chat.call.task.agent === call.task.agent).slice(-MAX_LISTED);
    call.data = () => chats.map(stateOf);
    // It answers with what there is before the call would turn `pending`, and at once if the owner is needed.
    const end = performance.now() + (wait ? 0.9 * this.parts.config.lastGood.wait_budget : 0);
    const isWorthTelling = (): boolean =>
      performance.now() >= end || chats.every(({ isOver }) => isOver) || chats.some(({ hold }) => hold?.isUrgent());
    while (!(await this.changed.until(isWorthTelling, CHECK_MS, deadline)));
    return chats.map(stateOf);
  }
}
