// Stands in for cloudflared: it prints that program's log lines, notes how it was run, and carries nothing.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const SCRIPT = `#!/bin/sh
here=$(dirname "$0")
echo "$@" > "$here/args"
env > "$here/env"
log() { echo "2026-01-01T00:00:00Z $*" >&2; }
log "ERR Configuration file /dev/null was empty"
if [ -e "$here/offline" ]; then
  echo 'failed to request quick Tunnel: Post "https://api.trycloudflare.com/tunnel": no such host' >&2
  exit 1
fi
case "$*" in *" run "*) ;; *)
  log "INF Requesting new quick Tunnel on trycloudflare.com..."
  log "INF |  https://run-$$.trycloudflare.com   |"
esac
log "INF Registered tunnel connection connIndex=0 connection=b7ebd606 event=0 location=ams01 protocol=quic"
sleep 600
`;

export function standInCloudflared(world) {
  const folder = join(world.folder, "stand-in");
  mkdirSync(folder);
  writeFileSync(join(folder, "cloudflared"), SCRIPT, { mode: 0o755 });
  return {
    PATH: `${folder}:/usr/bin:/bin`,
    noted: (what) => readFileSync(join(folder, what), "utf8").trim(),
    goOffline: () => writeFileSync(join(folder, "offline"), ""),
    goOnline: () => rmSync(join(folder, "offline")),
  };
}
