// The decide stage: all that can be judged of a call from its input, before any tab opens.
import type { Deadline } from "../../core/deadline.js";
import type { Call } from "../call.js";
import type { Parts } from "../parts.js";
import { decideDestination } from "./destination.js";

export async function decide(call: Call, parts: Parts, deadline: Deadline): Promise<void> {
  const { files } = call.caller;
  const { reads = [], writes } = call.intent;
  for (const path of reads) files.readable(path);
  if (writes !== undefined) files.writable(writes);
  await decideDestination(call, parts, deadline);
}
