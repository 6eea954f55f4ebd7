import type { Settings } from "../../dashboard/views.js";
import { act } from "../common/actions.js";
import { Cell } from "../common/cell.js";

export interface SettingsProps {
  settings: Settings;
}

/** Grows with each change, so that the settings are read again. */
export const revision = new Cell(0);

export const change: typeof act = async (action, input, done) => {
  const outcome = await act(action, input, done);
  revision.set(revision.value + 1);
  return outcome;
};
