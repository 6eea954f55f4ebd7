import { beforeAll, expect, test } from "vitest";
import { refOf, useWorld } from "../support/world.ts";
import { servePages } from "./pages.ts";

const { agent, site } = useWorld();

beforeAll(() => servePages(site));

async function snapshot() {
  return (await agent.pages("snapshot")).join("\n");
}

async function open(path, ready) {
  await agent.call("navigate", { url: site.url(path) });
  await expect.poll(() => agent.value(`Boolean(${ready})`)).toBe(true);
  return snapshot();
}

function click(text, wanted) {
  return agent.call("click", { target: refOf(text, wanted) });
}

test("a Shoelace form is filled and sent by its refs", async () => {
  site.route("/order", (_, response) => response.end());
  const page = await open("/shoelace.html", "window.ready");
  await agent.call("type", { target: refOf(page, 'textbox "Customer'), text: "Ada" });
  await agent.call("fill_form", {
    fields: [
      { target: refOf(page, 'textbox "City"'), value: "Bergen" },
      { target: refOf(page, 'textbox "Notes"'), value: "Ring twice" },
      { target: refOf(page, 'switch "Express"'), value: "true" },
    ],
  });
  expect(await click(page, 'checkbox "Gift wrap"')).toContain('checkbox "Gift wrap" [checked]');
  expect(await click(page, 'radio "Cash"')).toContain('radio "Cash" [checked]');
  expect(await click(page, 'radio "Right"')).toContain('radio "Right" [checked]');
  await click(await click(page, 'combobox "Size"'), 'option "Medium"');
  await click(page, 'button "Place order"');
  expect(site.received("/order").map(({ body }) => JSON.parse(body))).toEqual([
    {
      customer: "Ada",
      city: "Bergen",
      notes: "Ring twice",
      gift: "on",
      express: "on",
      size: "m",
      pay: "cash",
      side: "right",
    },
  ]);
});

test("Shoelace's details and dialog open and close by their refs", async () => {
  const page = await open("/shoelace.html", "window.ready");
  expect(page).not.toContain("Sent within two days.");
  expect(await click(page, 'button "Shipping"')).toContain("Sent within two days.");
  const opened = await click(page, 'button "Show terms"');
  expect(opened).toContain('dialog "Terms"');
  expect(await click(opened, 'button "Agree"')).toMatch(/^- +- dialog "Terms"/m);
});

test("Shoelace's labels and slots add no lines of their own", async () => {
  expect(await open("/shoelace.html", "window.ready")).not.toMatch(/- generic|- text: (Customer|Size|Payment)$/m);
});

test("an operation in Swagger UI is expanded, tried and executed by its refs", async () => {
  site.route("/api/books", (_, response) =>
    response.writeHead(200, { "content-type": "application/json" }).end('[{"title":"Hunger"}]'),
  );
  const page = await open("/swagger.html", "document.querySelector('.opblock')");
  expect(page).not.toContain("- generic");
  await click(page, 'button "GET /books List books"');
  await expect.poll(snapshot).toContain("Try it out");
  await click(await snapshot(), 'button "Try it out"');
  const form = await snapshot();
  await agent.call("type", { target: refOf(form, 'textbox "author"'), text: "Hamsun" });
  await agent.call("select_option", { target: refOf(form, /combobox.*: --/), values: ["lent"] });
  await click(form, 'button "Execute"');
  expect(site.received("/api/books").map(({ search }) => search)).toEqual(["?author=Hamsun&state=lent"]);
  expect(await snapshot()).toContain("Hunger");
});
