import { Failure } from "../../core/errors.js";

/** A no to a request. The owner's note is kept apart too, since a guest is told that and not the message. */
export class Refused extends Failure {
  constructor(
    message: string,
    readonly ownersNote: string | undefined,
  ) {
    super("denied", message);
  }
}
