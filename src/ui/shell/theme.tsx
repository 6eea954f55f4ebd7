import type { VNode } from "preact";
import { remembered } from "../common/cell.js";
import { IconButton } from "../common/icons.js";

const theme = remembered("theme", ["system", "light", "dark"]);
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function systemTheme(): "light" | "dark" {
  return systemIsDark.matches ? "dark" : "light";
}

export function followTheme(): void {
  const apply = (): void => {
    document.documentElement.dataset.theme = theme.value === "system" ? systemTheme() : theme.value;
  };
  theme.watch(apply);
  systemIsDark.addEventListener("change", apply);
  apply();
}

/** Goes between the system's theme and the other one. */
export function ThemeButton(): VNode {
  const other = systemTheme() === "dark" ? "light" : "dark";
  return theme.use() === "system" ? (
    <IconButton
      icon={other}
      label="Switch theme"
      onClick={() => theme.set(systemTheme() === "dark" ? "light" : "dark")}
    />
  ) : (
    <IconButton icon="system" label="Follow the system's theme" onClick={() => theme.set("system")} />
  );
}
