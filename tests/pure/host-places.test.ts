import { expect, test } from "vitest";
import { launcherScript } from "../../src/setup/launcher.ts";
import { confinedBrowsers, placeOfDataFolder, placesOfBrowsers } from "../../src/setup/places.ts";

const FILE = "NativeMessagingHosts/dev.tabwarden.relay.json";
const machine = (platform, userHome, paths, env = {}) => ({
  platform,
  userHome,
  env,
  exists: (path) => paths.includes(path),
});
const used = (folders) => folders.map((folder) => `${folder}/Local State`);
const foldersOn = (...args) =>
  placesOfBrowsers(machine(...args), "/home").map(({ browser, manifest }) => [
    browser,
    manifest.replace(`/${FILE}`, ""),
  ]);

test("on Linux, each data folder in use gets a manifest, as does a browser that has yet to run", () => {
  const all = [
    ["Chrome", "/u/.config/google-chrome"],
    ["Chrome", "/u/.config/google-chrome-beta"],
    ["Chromium", "/u/.config/chromium"],
    ["Edge", "/u/.config/microsoft-edge"],
    ["Brave", "/u/.config/BraveSoftware/Brave-Browser"],
  ];
  expect(foldersOn("linux", "/u", used(all.map(([, folder]) => folder)))).toEqual(all);
  expect(foldersOn("linux", "/u", ["/u/.config/chromium"], { PATH: "/bin" })).toEqual([]);
  const env = { PATH: "/bin:/opt", XDG_CONFIG_HOME: "/xdg", CHROME_CONFIG_HOME: "/chrome" };
  expect(foldersOn("linux", "/u", ["/opt/google-chrome", "/bin/brave-browser"], env)).toEqual([
    ["Chrome", "/chrome/google-chrome"],
    ["Brave", "/xdg/BraveSoftware/Brave-Browser"],
  ]);
});

test("a snap or a Flatpak is named, and gets no manifest", () => {
  const paths = ["/bin/chromium-browser", "/u/snap/chromium", "/u/.var/app/com.brave.Browser"];
  const ubuntu = machine("linux", "/u", paths, { PATH: "/bin" });
  expect([placesOfBrowsers(ubuntu, "/home"), confinedBrowsers(ubuntu)]).toEqual([[], ["Chromium", "Brave"]]);
});

test("on macOS, the folders are under Application Support, and Brave gets Chrome's too", () => {
  const support = "/u/Library/Application Support";
  const all = [
    ["Chrome", `${support}/Google/Chrome`],
    ["Chromium", `${support}/Chromium`],
    ["Edge", `${support}/Microsoft Edge`],
    ["Edge", `${support}/Microsoft Edge Canary`],
  ];
  expect(foldersOn("darwin", "/u", used(all.map(([, folder]) => folder)), { XDG_CONFIG_HOME: "/xdg" })).toEqual(all);
  expect(foldersOn("darwin", "/u", ["/Applications/Brave Browser.app"])).toEqual([
    ["Brave", `${support}/BraveSoftware/Brave-Browser`],
    ["Brave", `${support}/Google/Chrome`],
  ]);
});

test("on Windows, a key of the user's names one manifest in the home", () => {
  const paths = [
    "C:\\L\\Google\\Chrome SxS\\User Data\\Local State",
    "C:\\L\\Chromium\\User Data\\Local State",
    "C:\\P\\Microsoft\\Edge\\Application\\msedge.exe",
    "C:\\L\\BraveSoftware\\Brave-Browser\\User Data\\Local State",
  ];
  const windows = machine("win32", "C:\\U", paths, { LOCALAPPDATA: "C:\\L", "PROGRAMFILES(X86)": "C:\\P" });
  const place = (vendor) => ({
    manifest: "C:\\My Home\\dev.tabwarden.relay.json",
    registryKey: `HKCU\\Software\\${vendor}\\NativeMessagingHosts\\dev.tabwarden.relay`,
  });
  expect(placesOfBrowsers(windows, "C:\\My Home")).toEqual([
    { browser: "Chrome", ...place("Google\\Chrome") },
    { browser: "Chromium", ...place("Chromium") },
    { browser: "Edge", ...place("Microsoft\\Edge") },
    { browser: "Brave", ...place("Google\\Chrome") },
  ]);
  expect(placeOfDataFolder(windows, "C:\\My Home", "D:\\data")).toMatchObject(place("Google\\Chrome"));
});

test("the launcher for Windows quotes its paths, and expands nothing in them", () => {
  const paths = { node: "C:\\Program Files\\node.exe", host: "C:\\R&D 5%\\host.cjs", home: "C:\\R&D 5%" };
  expect(launcherScript("win32", paths).split("\r\n")).toEqual(
    expect.arrayContaining([
      'set "TABWARDEN_HOME=C:\\R&D 5%%"',
      'set "TABWARDEN_NODE=C:\\Program Files\\node.exe"',
      '"%TABWARDEN_NODE%" "C:\\R&D 5%%\\host.cjs" %*',
    ]),
  );
});
