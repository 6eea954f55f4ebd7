import type { VNode } from "preact";
import { Cell, remembered } from "../common/cell.js";
import { IconButton } from "../common/icons.js";

const theme = remembered("theme", ["system", "light", "dark"]);
const systemTheme = new Cell<"light" | "dark">("light");

export function followTheme(): void {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const apply = (): void => {
    systemTheme.set(prefersDark.matches ? "dark" : "light");
    document.documentElement.dataset.theme = theme.value === "system" ? systemTheme.value : theme.value;
  };
  theme.watch(apply);
  prefersDark.addEventListener("change", apply);
  apply();
}

/** Goes between the system's theme and the other one. */
export function ThemeButton(): VNode {
  const other = systemTheme.use() === "dark" ? "light" : "dark";
  return theme.use() === "system" ? (
    <IconButton icon={other} label={`Use the ${other} theme`} onClick={() => theme.set(other)} />
  ) : (
    <IconButton icon="system" label="Follow the system's theme" onClick={() => theme.set("system")} />
  );
}
