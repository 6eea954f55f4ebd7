import type { DisplayMode } from "./display.js";

const QUIET = [
  "--no-first-run",
  "--no-default-browser-check",
  "--no-startup-window",
  "--hide-crash-restore-bubble",
  "--disable-search-engine-choice-screen",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-component-extensions-with-background-pages",
  "--disable-default-apps",
  "--disable-sync",
  "--disable-breakpad",
  "--disable-field-trial-config",
];

/** Tabs in the background are at work, and a hung one is tabwarden's to report. */
const AT_FULL_SPEED = [
  "--disable-background-timer-throttling",
  "--disable-backgrounding-occluded-windows",
  "--disable-renderer-backgrounding",
  "--disable-ipc-flooding-protection",
  "--disable-hang-monitor",
  "--disable-smooth-scrolling",
  // Or input is dropped until a new document has committed its first frame.
  "--allow-pre-commit-input",
];

const DISABLED_FEATURES = [
  // A restored page makes no request and runs no start-up script.
  "BackForwardCache",
  // One hung tab must not take others of its site with it.
  "ProcessPerSiteUpToMainFrameThreshold",
  // A new frame host for each same-site navigation makes it a third slower.
  "RenderDocument",
  "PaintHolding",
  "HttpsUpgrades",
  "HttpsFirstBalancedModeAutoEnable",
  "Translate",
  "MediaRouter",
  "OptimizationHints",
  "AutofillServerCommunication",
  "NetworkTimeServiceQuerying",
  "PreconnectToSearch",
  // Each of these starts a renderer for the browser's own interface.
  "AimEnabled",
  "WebUIOmniboxPopup",
  "WebUIOmniboxAimPopup",
  "InitialWebUI",
];

const DISABLE_FEATURES = "--disable-features=";

function profileSwitches(folder: string): string[] {
  return [
    `--user-data-dir=${folder}`,
    // Keeps session cookies, and with them most logins, across restarts.
    "--restore-last-session",
    // A locked keyring would hold up the start with a prompt, and logins must open with or without a desktop.
    "--password-store=basic",
    // Chromium's sandbox cannot run as root.
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
  ];
}

/** For a person's sign-in: nothing that a site could take for automation. */
export function plainSwitches(folder: string, extra: readonly string[]): string[] {
  return [
    ...profileSwitches(folder),
    ...QUIET.filter((arg) => arg !== "--no-startup-window"),
    ...extra.filter((arg) => !/^-+(headless|enable-automation)/.test(arg)),
  ];
}

export function browserSwitches(folder: string, mode: DisplayMode, extra: readonly string[]): string[] {
  return ["--remote-debugging-pipe", ...profileSwitches(folder), ...workingSwitches(mode, extra)];
}

/** For a browser that a WebDriver starts, which needs its first window. */
export function drivenSwitches(mode: DisplayMode, extra: readonly string[]): string[] {
  return workingSwitches(mode, extra).filter((arg) => arg !== "--no-startup-window");
}

function workingSwitches(mode: DisplayMode, extra: readonly string[]): string[] {
  // Chromium reads only the last of a repeated switch.
  const alsoDisabled = extra
    .filter((arg) => arg.startsWith(DISABLE_FEATURES))
    .map((arg) => arg.slice(DISABLE_FEATURES.length));
  return [
    "--deny-permission-prompts",
    // Or the browser requests a failed page again and again by itself.
    "--disable-auto-reload",
    "--window-size=1280,860",
    ...QUIET,
    ...AT_FULL_SPEED,
    DISABLE_FEATURES + [...DISABLED_FEATURES, ...alsoDisabled].join(","),
    ...(mode === "headless" ? ["--headless", "--mute-audio", "--hide-scrollbars"] : []),
    // Without a screen there is no mouse, and pages would style themselves for touch.
    ...(mode === "window"
      ? []
      : ["--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4"]),
    ...extra.filter((arg) => !arg.startsWith(DISABLE_FEATURES)),
  ];
}
