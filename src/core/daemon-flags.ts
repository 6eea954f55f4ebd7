/** A small young generation keeps the daemon's memory low, at little cost in time. */
export const DAEMON_FLAGS: readonly string[] = ["--max-semi-space-size=2"];
