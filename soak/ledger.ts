/** What an action leaves behind if it is done: its id at the site, in a checkpoint, or as a fact. */
export type Trace = "write" | "checkpoint" | "fact";

export interface Action {
  /** Passed as `element`, which the audit log records. */
  id: string;
  tool: string;
  trace?: Trace;
  /** `ok`; an error's code; or `unanswered`, where the client or the daemon died first. */
  outcome: string;
  text: string;
}

/** The actions of all agents, as their clients saw them. */
export class Ledger {
  readonly actions: Action[] = [];
  readonly listeners: ((count: number) => void)[] = [];
  pendingAnswers = 0;
  /** Why the run was cut short. */
  halted: string | undefined;
  #begun = 0;

  constructor(readonly total: number) {}

  get isOver(): boolean {
    return this.#begun >= this.total || this.halted !== undefined;
  }

  begin(): void {
    this.#begun++;
  }

  record(action: Action): void {
    this.actions.push(action);
    for (const listener of this.listeners) listener(this.actions.length);
  }
}
