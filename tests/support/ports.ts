import { once } from "node:events";
import { createServer } from "node:net";

/** For a program that cannot pick its own. It is below the range that the system hands out, so that no other test takes it meanwhile. */
export async function freePort() {
  for (;;) {
    const port = 20_000 + Math.floor(Math.random() * 10_000);
    const probe = createServer().listen(port, "127.0.0.1");
    const isFree = await once(probe, "listening").then(Boolean, () => false);
    await new Promise((resolve) => probe.close(resolve));
    if (isFree) return port;
  }
}
