import { count } from "./text.js";

export interface TunnelState {
  program: string;
  state: "up" | "reconnecting";
  restarts: number;
  /** Why it last ended, and the next step. */
  problem?: string | undefined;
  addressChanges: boolean;
  /** The address before the last change. */
  formerUrl?: string | undefined;
}

export function describeTunnel(tunnel: TunnelState): string {
  const { program, state, restarts, problem, addressChanges, formerUrl } = tunnel;
  const moved = formerUrl ? `; it was ${formerUrl}, which no longer works, so send new links` : "";
  return [
    `${program} is ${state}${restarts > 0 ? `, after ${count(restarts, "restart")}` : ""}`,
    ...(addressChanges ? [`its address changes with each restart${moved}`] : []),
    ...(problem ? [`last failure: ${problem}`] : []),
  ].join("; ");
}
