import * as z from "zod";
import type { Home } from "../store/home.js";
import { VersionedFile } from "../store/versioned.js";

/** One kind of action on one subject, which is usually an origin. */
export interface Permission {
  kind: string;
  subject: string;
}

const grant = z.object({
  /** The request whose approval made it. */
  id: z.string(),
  project: z.string(),
  kind: z.string(),
  subject: z.string(),
  grantedAt: z.string(),
});
const schema = z.object({ grants: z.array(grant) });

export type Grant = z.infer<typeof grant>;

export function covers(grant: Permission, wanted: Permission): boolean {
  return grant.kind === wanted.kind && grant.subject === wanted.subject;
}

/** What the owner has approved for `always`. */
export class StandingGrants {
  readonly #file: VersionedFile<z.infer<typeof schema>>;
  #grants: Grant[];

  constructor(home: Home) {
    this.#file = new VersionedFile(home.file("grants.json"), 1, schema);
    this.#grants = this.#file.read()?.grants ?? [];
  }

  list(): readonly Grant[] {
    return this.#grants;
  }

  add(grants: readonly Grant[]): void {
    this.#save([...this.#grants, ...grants]);
  }

  /** Returns the grants that it removed. */
  revoke(id: string): Grant[] {
    const revoked = this.#grants.filter((one) => one.id === id);
    if (revoked.length > 0) this.#save(this.#grants.filter((one) => one.id !== id));
    return revoked;
  }

  #save(grants: Grant[]): void {
    this.#file.write({ grants });
    this.#grants = grants;
  }
}
