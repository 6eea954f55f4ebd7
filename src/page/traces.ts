import type { Protocol } from "../cdp/connection.js";
import { addBounded } from "../core/bounded.js";

/** Well above the number at which a tab is replaced and not cleared. */
const MAX_ORIGINS = 50;

/** Where a tab may have left state behind that is its own, and not the profile's. */
export class Traces {
  /** Of its top documents, the newest last. */
  readonly origins = new Set<string>();
  /** It has had a frame of another origin, an opener or a popup. */
  entangled = false;

  note({ parentId, securityOrigin }: Protocol.Page.Frame): void {
    if (!securityOrigin.startsWith("http")) return;
    if (parentId) {
      this.entangled ||= securityOrigin !== [...this.origins].at(-1);
    } else {
      addBounded(this.origins, securityOrigin, MAX_ORIGINS);
    }
  }
}
