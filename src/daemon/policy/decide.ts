// The decide stage: all that can be judged of a call from its input, before any tab opens.
import type { Deadline } from "../../core/deadline.js";
import type { Call } from "../call.js";
import type { Parts } from "../parts.js";
import { admit } from "../tabs/page-host.js";

export async function decide(call: Call, _parts: Parts, _deadline: Deadline): Promise<void> {
  const { files } = call.caller;
  const { url, reads = [], writes } = call.intent;
  if (url !== undefined) admit(url, "Nothing was done. To see a local file, serve it over http.");
  for (const path of reads) files.readable(path);
  if (writes !== undefined) files.writable(writes);
}
