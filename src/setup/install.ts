// Installs all of the chain that can be installed from outside the browser. Doing so again mends it.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname } from "node:path";
import { Failure, messageOf } from "../core/errors.js";
import type { Home } from "../store/home.js";
import { ensureRelayToken } from "../store/relay-token.js";
import { bringUpToDate, extensionCopies, extensionFolder, hostCopy, launcherPath, replaceFile } from "./files.js";
import { faultOfHostManifest, launcherNamedIn, writeHostManifest } from "./host-manifest.js";
import { launcherScript } from "./launcher.js";
import { confinedBrowsers, type Machine, type Place, placeOfDataFolder, placesOfBrowsers } from "./places.js";
import { readSetupRecord, writeSetupRecord } from "./record.js";

export interface Installed {
  extensionDir: string;
  /** `updated` needs a reload in a browser that has it. */
  extension: "new" | "updated" | "unchanged";
  places: Place[];
  warnings: string[];
}

function confinement(machine: Machine): string[] {
  return confinedBrowsers(machine).map(
    (name) => `The snap or Flatpak of ${name} cannot start the host from its sandbox; use the vendor's own package.`,
  );
}

function register(places: Place[], launcher: string): { done: Place[]; warnings: string[] } {
  const done: Place[] = [];
  const warnings: string[] = [];
  for (const place of places) {
    try {
      const earlier = launcherNamedIn(place);
      writeHostManifest(place, launcher);
      done.push(place);
      if (earlier && earlier !== launcher)
        warnings.push(
          `A browser serves one home: ${place.browser} now serves this one, in place of ${dirname(earlier)}.`,
        );
    } catch (error) {
      warnings.push(`The host was not installed for ${place.browser}: ${messageOf(error)}.`);
    }
  }
  return { done, warnings };
}

export function installExtension(home: Home, userDataDir: string | undefined): Installed {
  const machine: Machine = { platform: process.platform, userHome: homedir(), env: process.env, exists: existsSync };
  const places = userDataDir
    ? [placeOfDataFolder(machine, home.path, userDataDir)]
    : placesOfBrowsers(machine, home.path);
  const confined = userDataDir ? [] : confinement(machine);
  if (places.length === 0)
    throw new Failure(
      "not_found",
      "no Chrome, Chromium, Edge or Brave was found. Nothing was installed. Install one, or name its data folder with --user-data-dir: the parent of the Profile Path at chrome://version.",
      confined,
    );

  const earlier = readSetupRecord(home)?.places ?? [];
  const [extensionDir, launcher, host] = [extensionFolder(home), launcherPath(home), hostCopy(home)];
  const node = process.execPath;
  home.create();
  const { done, warnings } = register(places, launcher);
  if (done.length === 0)
    throw new Failure("error", `${warnings.join(" ")} Check that this is a folder you can write to, and try again.`);

  const wasThere = existsSync(extensionDir);
  const hasChanged = bringUpToDate(extensionCopies(home));
  bringUpToDate([host]);
  replaceFile(launcher, launcherScript(process.platform, { node, host: host.to, home: home.path }), 0o700);
  ensureRelayToken(home);
  const isRedone = (old: Place): boolean =>
    done.some(({ manifest, registryKey }) => manifest === old.manifest && registryKey === old.registryKey);
  const kept = earlier.filter((old) => !isRedone(old) && !faultOfHostManifest(old, launcher));
  writeSetupRecord(home, { node, places: [...done, ...kept] });
  const extension = wasThere ? (hasChanged ? "updated" : "unchanged") : "new";
  return { extensionDir, extension, places: done, warnings: [...warnings, ...confined] };
}
