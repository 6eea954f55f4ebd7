// A step of the build. Each bundle is compiled whole, in a process with the flags of the one that will run it.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { DAEMON_FLAGS } from "../core/daemon-flags.js";
import { CACHED, cacheOf, compile } from "./bundles.js";

const name = CACHED.find((one) => one === process.argv[2]);
if (name) {
  setFlagsFromString("--no-lazy");
  const script = compile(name);
  setFlagsFromString("--lazy");
  writeFileSync(cacheOf(name), script.createCachedData());
} else {
  for (const one of CACHED) spawnSync(process.execPath, [...(one === "daemon" ? DAEMON_FLAGS : []), __filename, one]);
}
