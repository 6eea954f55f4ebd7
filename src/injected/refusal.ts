import type { ErrorCode } from "../core/errors.js";
import type { Refused } from "./protocol.js";

/** Why the engine will not do something. Page text in the message is already quoted. */
export class Refusal extends Error {
  readonly refused: Refused;

  constructor(code: ErrorCode, message: string, { entries = [], transient = false }: Partial<Refused> = {}) {
    super(message);
    this.refused = { code, message, entries, transient };
  }
}
