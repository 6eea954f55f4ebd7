import { join } from "node:path";
import { LIBRARIES, ROOT } from "../support/world.ts";

export const PYTHON_DOCS = process.env.TABWARDEN_PYTHON_DOCS ?? "/usr/share/doc/python3.11/html";

/** Serves the fixtures at the root, and the packages that they load beside them. */
export function servePages(site) {
  site.folder("/python/", PYTHON_DOCS);
  site.folder("/swagger/", join(LIBRARIES, "swagger-ui-dist"));
  site.folder("/shoelace/", join(LIBRARIES, "@shoelace-style", "shoelace", "cdn"));
  site.folder("/", join(ROOT, "tests", "oracle", "fixtures"));
}
