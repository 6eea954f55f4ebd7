import { expect, test } from "vitest";
import { usePlaywright } from "../oracle/playwright.ts";
import { dashboardAddress } from "../support/dashboard.ts";
import { centreOf, expectAccessible, openDashboard } from "../support/dashboard-page.ts";
import { ownerOf } from "../support/owner.ts";
import { useWorld } from "../support/world.ts";

const { world, agent } = useWorld();
const owner = ownerOf(world);
const oracle = usePlaywright();

test("the owner invites, admits, watches and removes a guest, who types in the shared tab", async () => {
  await owner.start();
  await agent.open(`<title>Booking</title>
    <input style="position: fixed; inset: 0; margin: auto; width: 200px; height: 40px" oninput="document.title = this.value">`);
  const host = await openDashboard(oracle.browser, await dashboardAddress(owner));
  await host.button("Invite").click();
  await host.getByLabel("Role").selectOption("drive");
  await host.getByRole("checkbox", { name: "Booking" }).check();
  await host.button("Make the link").click();
  const link = await host.field("Link").inputValue();
  await host.button("Close").click();

  const guest = await openDashboard(oracle.browser, link);
  await guest.field("Your name").fill("Ada");
  await guest.button("Ask to join").click();
  await guest.shows("Waiting for the owner to let you in");
  expect(guest.url()).not.toContain("code=");
  await host.answer(host.button("Let in"));
  const picture = guest.getByRole("img", { name: /Live view/ });
  await picture.waitFor();
  await host.link("Booking").click();
  await host.shows("Shared with");
  await guest.mouse.click(...(await centreOf(picture)));
  await host.locator(".pointer", { hasText: "Ada" }).waitFor();
  await guest.keyboard.type("Two seats");
  await host.getByRole("heading", { name: "Two seats" }).waitFor();
  await guest.field("Message").fill("Done");
  await guest.button("Send").click();
  await host.shows("Guest Ada writes: Done");
  await guest.reload();
  await picture.waitFor();
  await expectAccessible(guest);

  await host.button("Remove Ada").click();
  await guest.shows("The owner has removed you");
  expect(await picture.count()).toBe(0);

  const late = await openDashboard(oracle.browser, link);
  await late.field("Your name").fill("Eve");
  await late.button("Ask to join").click();
  await late.shows("This link has been used, or has expired");

  const last = await openDashboard(oracle.browser, (await owner.json("invite", "--role", "watch")).url);
  await last.field("Your name").fill("Bo");
  await last.button("Ask to join").click();
  await last.shows("Waiting for the owner to let you in");
  expect((await world.status()).guests).toBe(1);
  await world.cli(["stop"]);
  await last.shows("Your visit is over");
});
