import { readlinkSync } from "node:fs";

const ZONE_NAME = /^(?:UTC|[A-Z][A-Za-z]+(?:\/[\w+-]+){1,2})$/;

function configuredZone(): string | undefined {
  if (process.env.TZ !== undefined) return process.env.TZ;
  try {
    return readlinkSync("/etc/localtime").split("/zoneinfo/")[1];
  } catch {
    return undefined;
  }
}

/** The machine's IANA time zone. `Intl` is the last resort: its first use costs megabytes and tens of milliseconds. */
export function timezone(): string {
  const zone = configuredZone()?.replace(/^Etc\/UTC$/, "UTC");
  return zone && ZONE_NAME.test(zone) ? zone : (new Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC");
}
