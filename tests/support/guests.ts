import { expect, onTestFinished } from "vitest";
import { connectViewer, enrol, newCredential } from "./dashboard.ts";
import { until } from "./live.ts";

/** Spends an invitation as the guest's page does. The guest waits to be let in. */
export async function knock({ url, id }, name) {
  const credential = newCredential();
  expect(await enrol(url, credential, name)).toBe(200);
  const guest = await connectViewer(url, credential);
  return Object.assign(guest, { id, url, stay: () => guest.last("stay") });
}

/** The oldest card of a kind in the owner's viewer, once there is one. */
export async function cardOf(host, kind) {
  const find = () => host.last("cards").find((card) => card.kind === kind);
  await until(find).toBeDefined();
  return find();
}

/** Answers the oldest card of a kind, with a scope or with a no, and gives it. */
export async function answerCard(host, kind, scope, note) {
  const card = await cardOf(host, kind);
  await (scope ? host.ask("card.approve", { id: card.id, scope }) : host.ask("card.deny", { id: card.id, note }));
  await until(() => host.last("cards").map(({ id }) => id)).not.toContain(card.id);
  return card;
}

/** An admitted guest, for one test. `host` is the owner's viewer. */
export async function admitted(host, project, role, tab, name = "Ada") {
  const guest = await knock(await host.ask("guests.invite", { role, project, tab }), name);
  onTestFinished(() => host.ask("guests.remove", { guest: guest.id }).catch(() => {}));
  await answerCard(host, "guest", "once");
  await until(() => guest.stay().state).toBe("admitted");
  return guest;
}
