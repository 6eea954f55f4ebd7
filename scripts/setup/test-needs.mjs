import { existsSync } from "node:fs";
import { join } from "node:path";
import { aptInstall, disableServices } from "./apt.mjs";
import { builtFinder } from "./browser.mjs";
import { say } from "./run.mjs";

const PYTHON_DOCS = process.env.TABWARDEN_PYTHON_DOCS || "/usr/share/doc/python3.11/html";

/** @type {{ debian: string, isMet: () => boolean, installable: boolean, mend: string, service?: string }[]} */
const NEEDS = [
  {
    debian: "python3.11-doc",
    isMet: () => existsSync(join(PYTHON_DOCS, "index.html")),
    installable: !process.env.TABWARDEN_PYTHON_DOCS,
    mend: `Python 3.11's HTML documentation is not in ${PYTHON_DOCS}. Install Debian's python3.11-doc, or set TABWARDEN_PYTHON_DOCS to a copy.`,
  },
  {
    debian: "xvfb",
    isMet: () => process.platform !== "linux" || builtFinder().findCommand("Xvfb") !== undefined,
    installable: true,
    mend: "Xvfb is missing. Install Debian's xvfb, or your system's equivalent.",
  },
  {
    debian: "ffmpeg",
    isMet: () => builtFinder().findCommand(process.platform === "win32" ? "ffmpeg.exe" : "ffmpeg") !== undefined,
    installable: true,
    mend: "ffmpeg is missing. Install Debian's ffmpeg, or your system's equivalent.",
  },
  {
    debian: "chromium-driver",
    isMet: () => process.platform !== "linux" || builtFinder().findCommand("chromedriver") !== undefined,
    installable: true,
    mend: "chromedriver is missing. Install Debian's chromium-driver, or your system's equivalent.",
  },
  {
    debian: "xdotool",
    isMet: () => process.platform !== "linux" || builtFinder().findCommand("xdotool") !== undefined,
    installable: true,
    mend: "xdotool is missing. Install Debian's xdotool, or your system's equivalent.",
  },
  ...[
    { debian: "openssh-client", path: "/usr/bin/ssh" },
    { debian: "openssh-server", path: "/usr/sbin/sshd", service: "ssh" },
    { debian: "nginx-light", path: "/usr/sbin/nginx", service: "nginx" },
  ].map(({ debian, path, service }) => ({
    debian,
    service,
    isMet: () => process.platform !== "linux" || existsSync(path),
    installable: true,
    mend: `${path} is missing. Install Debian's ${debian}, or your system's equivalent.`,
  })),
];

/** Installs the system packages that some tests use, and names those that it could not. */
export function ensureTestNeeds() {
  const missing = NEEDS.filter(({ isMet, installable }) => installable && !isMet());
  if (missing.length > 0 && aptInstall(missing.map(({ debian }) => debian)))
    disableServices(missing.flatMap(({ service }) => service ?? []));
  for (const { isMet, mend } of NEEDS) if (!isMet()) say(`${mend} The tests that use it will fail or be skipped.`);
}
