// Where each browser looks for a native host's manifest. It touches no file, so every system's rules run anywhere.
import { posix, win32 } from "node:path";
import { HOST_NAME } from "../core/extension.js";

export interface Machine {
  platform: string;
  userHome: string;
  env: Record<string, string | undefined>;
  exists(path: string): boolean;
}

export interface Place {
  browser: string;
  manifest: string;
  /** On Windows, the key whose default value names the manifest. */
  registryKey?: string;
  /** The folder that the owner named. */
  userDataDir?: string;
}

interface Brand {
  name: string;
  /** Its data folder on each system, under that system's root for them. The stable channel comes first. */
  linux: string[];
  darwin: string[];
  win32: string[];
  commands: string[];
  app: string;
  exe: string;
  /** Under `HKCU\Software`. */
  vendorKey: string;
  /** Where a snap or a Flatpak of it keeps its data, in the user's home. */
  confined: string[];
}

const withChannels = (stable: string, ...suffixes: string[]): string[] => ["", ...suffixes].map((one) => stable + one);
const BRAVE_FOLDERS = withChannels("BraveSoftware/Brave-Browser", "-Beta", "-Nightly");

const CHROME: Brand = {
  name: "Chrome",
  linux: withChannels("google-chrome", "-beta", "-unstable"),
  darwin: withChannels("Google/Chrome", " Beta", " Dev", " Canary"),
  win32: withChannels("Google/Chrome", " Beta", " Dev", " SxS"),
  commands: ["google-chrome", "google-chrome-stable"],
  app: "Google Chrome",
  exe: "chrome.exe",
  vendorKey: "Google\\Chrome",
  confined: [".var/app/com.google.Chrome"],
};
const CHROMIUM: Brand = {
  name: "Chromium",
  linux: ["chromium"],
  darwin: ["Chromium"],
  win32: ["Chromium"],
  commands: ["chromium", "chromium-browser"],
  app: "Chromium",
  exe: "chrome.exe",
  vendorKey: "Chromium",
  confined: ["snap/chromium", ".var/app/org.chromium.Chromium"],
};
const EDGE: Brand = {
  name: "Edge",
  linux: withChannels("microsoft-edge", "-beta", "-dev"),
  darwin: withChannels("Microsoft Edge", " Beta", " Dev", " Canary"),
  win32: withChannels("Microsoft/Edge", " Beta", " Dev", " SxS"),
  commands: ["microsoft-edge", "microsoft-edge-stable"],
  app: "Microsoft Edge",
  exe: "msedge.exe",
  vendorKey: "Microsoft\\Edge",
  confined: [".var/app/com.microsoft.Edge"],
};
const BRAVE: Brand = {
  name: "Brave",
  linux: BRAVE_FOLDERS,
  darwin: BRAVE_FOLDERS,
  win32: BRAVE_FOLDERS,
  commands: ["brave-browser", "brave"],
  app: "Brave Browser",
  exe: "brave.exe",
  vendorKey: CHROME.vendorKey,
  confined: ["snap/brave", ".var/app/com.brave.Browser"],
};
const BRANDS = [CHROME, CHROMIUM, EDGE, BRAVE];
const FILE = `${HOST_NAME}.json`;

function dataFolders(brand: Brand, { platform, userHome, env }: Machine): string[] {
  if (platform === "win32") {
    const root = env.LOCALAPPDATA || win32.join(userHome, "AppData", "Local");
    return brand.win32.map((folder) => win32.join(root, folder, "User Data"));
  }
  if (platform === "darwin")
    return brand.darwin.map((folder) => posix.join(userHome, "Library/Application Support", folder));
  const chromes = (brand === CHROME || brand === CHROMIUM) && env.CHROME_CONFIG_HOME;
  const root = chromes || env.XDG_CONFIG_HOME || posix.join(userHome, ".config");
  return brand.linux.map((folder) => posix.join(root, folder));
}

function isConfined({ confined }: Brand, { userHome, exists }: Machine): boolean {
  return confined.some((folder) => exists(posix.join(userHome, folder)));
}

function programs(brand: Brand, machine: Machine): string[] {
  const { platform, userHome, env } = machine;
  if (platform === "darwin") return ["/", userHome].map((root) => posix.join(root, "Applications", `${brand.app}.app`));
  if (platform === "win32")
    return [env.PROGRAMFILES, env["PROGRAMFILES(X86)"], env.LOCALAPPDATA].flatMap((root) =>
      root ? win32.join(root, brand.win32[0] ?? "", "Application", brand.exe) : [],
    );
  // The command may be no more than a way into the snap.
  const folders = isConfined(brand, machine) ? [] : (env.PATH ?? "").split(":").filter(Boolean);
  return folders.flatMap((folder) => brand.commands.map((command) => posix.join(folder, command)));
}

/** The data folders that have been used, and the stable channel's if it is installed and has yet to run. */
function foldersInUse(brand: Brand, machine: Machine): string[] {
  const { join } = machine.platform === "win32" ? win32 : posix;
  const isInstalled = programs(brand, machine).some((path) => machine.exists(path));
  return dataFolders(brand, machine).filter(
    (folder, channel) => (channel === 0 && isInstalled) || machine.exists(join(folder, "Local State")),
  );
}

function inFolder(browser: string, folder: string): Place {
  return { browser, manifest: posix.join(folder, "NativeMessagingHosts", FILE) };
}

function inRegistry(browser: string, { vendorKey }: Brand, home: string): Place {
  const registryKey = `HKCU\\Software\\${vendorKey}\\NativeMessagingHosts\\${HOST_NAME}`;
  return { browser, manifest: win32.join(home, FILE), registryKey };
}

/** `home` is tabwarden's, which holds the manifest on Windows. */
export function placesOfBrowsers(machine: Machine, home: string): Place[] {
  return BRANDS.flatMap((brand) => {
    const folders = foldersInUse(brand, machine);
    if (folders.length === 0) return [];
    if (machine.platform === "win32") return inRegistry(brand.name, brand, home);
    // On macOS, Brave reads Chrome's folder.
    if (machine.platform === "darwin" && brand === BRAVE) folders.push(...dataFolders(CHROME, machine).slice(0, 1));
    return folders.map((folder) => inFolder(brand.name, folder));
  });
}

export function placeOfDataFolder({ platform }: Machine, home: string, userDataDir: string): Place {
  const browser = `the browser at ${userDataDir}`;
  // Windows has no place for one data folder, and each of these browsers falls back to Chrome's key.
  return {
    ...(platform === "win32" ? inRegistry(browser, CHROME, home) : inFolder(browser, userDataDir)),
    userDataDir,
  };
}

/** The browsers that are installed as a snap or a Flatpak, whose sandbox keeps them from the host and the home. */
export function confinedBrowsers(machine: Machine): string[] {
  return BRANDS.filter((brand) => isConfined(brand, machine)).map(({ name }) => name);
}
