// A question on one card, and the calls that wait for its answer.
import { Deadline } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import type { Answer, OwnerRequest } from "../../owner/requests.js";
import type { Task } from "../tasks.js";
import type { Question } from "./consent.js";
import type { Showing } from "./showing.js";

export class OpenQuestion {
  readonly answer: Promise<Answer>;
  /** A yes for `once` is good for one call, however many asked. */
  spent = false;
  /** Its agent's client has been asked to prompt for it. */
  prompted = false;
  readonly #life: Deadline;
  #askers = 0;

  constructor(
    readonly task: Task,
    readonly question: Question,
    readonly request: OwnerRequest,
    readonly showing: Showing | undefined,
    ask: (until: Deadline) => Promise<Answer>,
  ) {
    this.#life = new Deadline(task.life);
    this.answer = ask(this.#life).finally(() => {
      this.#life.dispose();
      return showing?.end();
    });
  }

  /** Whether one answer could settle both. */
  isSameAs(task: Task, question: Question): boolean {
    const wide = question.scopes.some((scope) => scope !== "once");
    return (
      wide && task === this.task && !this.#life.aborted && JSON.stringify(question) === JSON.stringify(this.question)
    );
  }

  /** The card is withdrawn when the last of its askers gives up. */
  async wait(deadline: Deadline): Promise<Answer> {
    this.#askers++;
    try {
      return await deadline.race(this.answer);
    } finally {
      if (--this.#askers === 0) this.#life.abort(new Failure("timeout", "the request was withdrawn."));
    }
  }
}
