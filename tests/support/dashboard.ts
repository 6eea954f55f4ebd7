import { generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { WebSocket } from "ws";
import { EVENTS } from "../../src/dashboard/table.ts";
import { ownerOf } from "./owner.ts";
import { ownWorld, requestOf } from "./scenes.ts";

export async function dashboardAddress(owner) {
  return (await owner.run(["dashboard", "--print"])).trim();
}

export function newCredential() {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  return {
    publicKey: publicKey.export({ format: "der", type: "spki" }).toString("base64"),
    sign: (text) =>
      sign("sha256", Buffer.from(text), { key: privateKey, dsaEncoding: "ieee-p1363" }).toString("base64"),
  };
}

/** Spends a one-time address, and gives the status. */
export async function enrol(address, { publicKey }, name) {
  const { origin, hash } = new URL(address);
  const body = JSON.stringify({ code: /code=(.*)/.exec(hash)[1], publicKey, name });
  return (await fetch(`${origin}/session`, { method: "POST", headers: { origin }, body })).status;
}

/** The dashboard's socket as its page uses it, without the page. Rejects with the close code if it is refused. */
export async function connectViewer(address, credential) {
  const { origin, host, port } = new URL(address);
  const socket = new WebSocket(`ws://${host}/socket`, { origin });
  const waiting = new Map();
  let lastId = 0;
  const viewer = {
    socket,
    credential,
    /** Every event so far, by its name. */
    events: Object.fromEntries(Object.keys(EVENTS).map((event) => [event, []])),
    last: (event) => viewer.events[event].at(-1),
    closed: once(socket, "close").then(([code]) => code),
    /** Called with each event's name and data. */
    onEvent() {},
    ask: (action, input = {}) =>
      new Promise((resolve, reject) => {
        waiting.set(++lastId, ({ result, error }) => (error ? reject(new Error(error)) : resolve(result)));
        socket.send(JSON.stringify({ id: lastId, action, input }));
      }),
    close() {
      socket.close();
      return viewer.closed;
    },
  };
  await new Promise((resolve, reject) => {
    viewer.closed.then((code) => reject(new Error(`closed with ${code}`)), reject);
    socket.on("message", (text) => {
      const { challenge, event, data, ...reply } = JSON.parse(text);
      if (challenge) {
        const signature = credential.sign(`${port} ${challenge}`);
        return socket.send(JSON.stringify({ publicKey: credential.publicKey, signature }));
      }
      if (!event) return waiting.get(reply.id)(reply);
      viewer.events[event].push(data);
      viewer.onEvent(event, data);
      if (event === "cards" || event === "stay") resolve();
    });
  });
  return viewer;
}

/** A viewer with the owner's rights. */
export async function openViewer(owner) {
  const address = await dashboardAddress(owner);
  const credential = newCredential();
  expect(await enrol(address, credential)).toBe(200);
  return Object.assign(await connectViewer(address, credential), { address });
}

/** A world with a desktop and a key, a payment that waits there, and the address that the desktop was given for it. */
export async function cardThatOpensByItself() {
  const own = await ownWorld({ config: "browser: { headless: true }" });
  const opened = join(own.folder, "opened");
  writeFileSync(`${opened}.sh`, `#!/bin/sh\necho "$1" >> "${opened}"\n`, { mode: 0o755 });
  writeFileSync(opened, "");
  Object.assign(own.env, { DISPLAY: ":none", BROWSER: `${opened}.sh` });
  const its = ownerOf(own);
  its.setPolicy("dev_hosts: []");
  await its.start();
  const shopper = await own.connect();
  await shopper.open(`<button onclick="this.textContent = 'Paid'">Pay now</button>`);
  const id = requestOf(await shopper.call("click", { target: "Pay now" }));
  await expect.poll(() => readFileSync(opened, "utf8")).toContain("\n");
  return { own, its, shopper, id, address: readFileSync(opened, "utf8").trim() };
}
