import { useLayoutEffect, useRef } from "preact/hooks";
import { remembered } from "./cell.js";

export const shortcutsSwitch = remembered("shortcuts", ["on", "off"]);

const FIELDS = "input:not([type=checkbox]), textarea, select";

function nameOf({ key, shiftKey }: KeyboardEvent): string {
  // Caps Lock must not turn one answer into another.
  return /^[a-z]$/i.test(key) ? `${shiftKey ? "Shift+" : ""}${key.toUpperCase()}` : key;
}

/** Keys are named as they are shown: `A`, `Shift+A`, `?`. */
export function useShortcuts(keys: Record<string, ((event: KeyboardEvent) => void) | undefined>): void {
  const latest = useRef(keys);
  latest.current = keys;
  useLayoutEffect(() => {
    const press = (event: KeyboardEvent): void => {
      if (shortcutsSwitch.value === "off" || event.repeat || event.isComposing) return;
      if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
      if (event.target instanceof Element && event.target.closest(FIELDS)) return;
      const run = latest.current[nameOf(event)];
      if (!run) return;
      event.preventDefault();
      run(event);
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, []);
}
