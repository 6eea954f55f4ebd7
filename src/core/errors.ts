export type FailureClass =
  | "error"
  | "authentication"
  | "permission"
  | "paywall"
  | "network"
  | "unsupported"
  | "policy"
  | "robots"
  | "captcha"
  | "crash"
  | "download"
  | "rate_limit"
  | "unknown";

export type ErrorCode =
  | FailureClass
  | "bad_input"
  | "stale_ref"
  | "not_found"
  | "ambiguous"
  | "not_actionable"
  | "not_applied"
  | "unresponsive"
  | "timeout"
  | "tab_leased"
  | "not_borrowed"
  | "unresolved"
  | "queue_full"
  | "inventory_unknown"
  | "repeated"
  | "denied"
  | "paused";

/** A failure that its reader can act on: the message says what was and was not done, and the next step. */
export class Failure extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    /** Result lines that follow the message, such as candidates or evidence. */
    readonly details: readonly string[] = [],
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a Node system error, such as `ENOENT`. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

/** Any error as the text of a result: its code, its message and its details. */
export function describeError(error: unknown): string {
  if (error instanceof Failure) return [`${error.code}: ${error.message}`, ...error.details].join("\n");
  const message = messageOf(error);
  // One that has crossed the socket has its code already.
  return /^[a-z_]+: /.test(message) ? message : `error: ${message}`;
}
