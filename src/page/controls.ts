// What setting any kind of form control shares: the checks before, and reading it back after.
import { Failure } from "../core/errors.js";
import { count, excerpt, quote } from "../core/text.js";
import type { FieldState } from "../injected/protocol.js";
import type { Action } from "./action.js";
import { ifGone } from "./document.js";
import { attempt, type Target, toTarget } from "./locate.js";
import { reach } from "./pointer.js";

/** A control that was set, with what it then held. */
export interface Setting {
  target: Target;
  state: FieldState | undefined;
  /** Reads a widget again. A plain control has no need of it. */
  reread?(): Promise<FieldState | undefined>;
}

export function shown({ value, secret }: FieldState): string {
  return secret ? count(value.length, "character") : quote(excerpt(value, 200));
}

/** Checks that a person could get at the control, then runs a step of the engine on it. */
export function prepare<T>(action: Action, target: Target, step: () => Promise<T>): Promise<T> {
  return attempt(action.visit, `${target.mention} cannot be set`, async (lastTry) => {
    await reach(action.visit, target, { enabled: true, guard: false, lastTry });
    return step();
  });
}

/** What the control holds once the page has settled, or the one of the same name that has taken its place. */
export async function readBack(action: Action, target: Target): Promise<Setting> {
  const { visit } = action;
  const { document, handle, line } = target;
  await action.settle();
  const state = await visit.ask(document, "readField", handle).catch(ifGone);
  if (state?.present) return { target, state };
  const matches = line.name ? await visit.ask(document, "search", line.name, "fill").catch(ifGone) : undefined;
  const successor = matches?.total === 1 && matches.found[0]?.line.role === line.role ? matches.found[0] : undefined;
  return successor ? readBack(action, toTarget(visit, document, successor)) : { target, state: undefined };
}

export function notApplied(action: Action, target: Target, state: FieldState, why = ""): Failure {
  action.did.splice(-1, 1, `sent the input to ${target.mention}`);
  const next = "Send a value that the field accepts; what the page did follows.";
  return new Failure("not_applied", `${target.mention} holds ${shown(state)}, not what was asked${why}. ${next}`);
}

/** Reads a control back, and fails unless it holds exactly this. */
export async function confirm(action: Action, target: Target, wanted: string): Promise<Setting> {
  const setting = await readBack(action, target);
  if (setting.state && setting.state.value !== wanted) throw notApplied(action, target, setting.state);
  return setting;
}

export function notAField({ mention }: Target): Failure {
  const next = "Choose a field as the target, or click this and call browser_type without a target.";
  return new Failure("not_actionable", `${mention} is not a field. Nothing was typed. ${next}`);
}
