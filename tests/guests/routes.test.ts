import { once } from "node:events";
import { expect, test } from "vitest";
import { WebSocket } from "ws";
import { decodeJoinCode } from "../../src/core/join-code.ts";
import { AGENT_ROUTES, ROLES, ROUTES } from "../../src/dashboard/table.ts";
import { newCredential, openViewer } from "../support/dashboard.ts";
import { answerCard } from "../support/guests.ts";
import { OWNER_KEY, ownerOf } from "../support/owner.ts";
import { bearer, send } from "../support/remote.ts";
import { ownWorld } from "../support/scenes.ts";

const GUESTS = Object.keys(ROLES).filter((role) => !["owner", "visitor"].includes(role));
const ADMITTED = GUESTS.filter((role) => role !== "waiting");
/** Who gets through each route that takes a key. */
const KEYED = {
  "/mcp": { method: "POST", open: ["token", ...ADMITTED] },
  "/guest": { method: "GET", open: GUESTS },
};

/** Whether a socket gets any event, with a key in its header and a page's key that nobody has enrolled. */
async function socketOpens(origin, headers) {
  const socket = new WebSocket(`${origin.replace("http", "ws")}/socket`, { origin, headers });
  const { challenge } = JSON.parse((await once(socket, "message"))[0]);
  const { publicKey, sign } = newCredential();
  socket.send(JSON.stringify({ publicKey, signature: sign(`${new URL(origin).port} ${challenge}`) }));
  return Promise.race([once(socket, "message").then(() => true), once(socket, "close").then(() => false)]);
}

test("every route of the table, on both listeners, against every role's key", async () => {
  const world = await ownWorld();
  const owner = ownerOf(world);
  await owner.start();
  const host = await openViewer(owner);
  const keys = { nobody: "", wrong: "twg_wrong", owner: encodeURI(OWNER_KEY) };
  keys.token = (await owner.json("token", "create", "ci")).token;
  const origins = { owners: new URL(host.address).origin };
  for (const role of ["removed", ...ADMITTED, "waiting"]) {
    const made = await host.ask("guests.invite", {
      role: ADMITTED.includes(role) ? role : "drive",
      project: world.project,
    });
    const { origin, secret } = decodeJoinCode(made.code);
    origins.shared = origin;
    keys[role] = JSON.parse((await send(`${origin}/join`, { body: { secret, name: role } })).text).key;
    if (role !== "waiting") await answerCard(host, "guest", "once");
    if (role === "removed") await host.ask("guests.remove", { guest: made.id });
  }

  for (const [listener, origin] of Object.entries(origins)) {
    for (const [role, key] of Object.entries(keys)) {
      const headers = key ? bearer(key) : {};
      // The key is offered as a code too.
      const asCode = { code: key, secret: key, name: "Eve", publicKey: newCredential().publicKey };
      for (const [route, need] of [...Object.entries(ROUTES), ...Object.entries(AGENT_ROUTES)]) {
        const [method, path] = route.includes(" ") ? route.split(" ") : [KEYED[route]?.method ?? "POST", route];
        const request = { method, headers: { ...headers, origin }, ...(need === "code" && { body: asCode }) };
        const passes =
          method === "UPGRADE"
            ? await socketOpens(origin, headers)
            : (await send(origin + path, request)).status === 200;
        const mayPass =
          need === "public" || (need === "key" && listener === "shared" && KEYED[path].open.includes(role));
        expect(passes, `${route} as ${role}, on the ${listener} listener`).toBe(mayPass);
      }
    }
  }
});
