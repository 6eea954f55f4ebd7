// Talks to the OS keychain, as a process of its own: a locked one may never answer, and a process can be ended.
import { readFileSync } from "node:fs";
import { messageOf } from "../core/errors.js";
import type { KeychainAnswer, KeychainJob } from "./keychain.js";

async function perform({ service, read = [], write, remove }: KeychainJob): Promise<KeychainAnswer> {
  const { Entry } = await import("@napi-rs/keyring");
  // Left to itself the library falls back on the kernel's keyring, which forgets at reboot.
  const entry = (name: string): InstanceType<typeof Entry> =>
    new Entry(service, name, { linux: { store: "secret-service" } });
  if (write) entry(write.name).setPassword(write.value);
  if (remove) entry(remove).deleteCredential();
  return { values: read.map((name) => entry(name).getPassword()) };
}

void perform(JSON.parse(readFileSync(0, "utf8")))
  .catch((error: unknown) => ({ problem: messageOf(error).split("\n")[0] }))
  .then((answer) => process.stdout.write(JSON.stringify(answer)));
