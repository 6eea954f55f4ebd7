import { afterAll, beforeAll, expect, test } from "vitest";
import { startChromedriver, startGrid } from "../support/remote-browsers.ts";
import { createWorld } from "../support/world.ts";

const PASSWORD = "p@ss-7c41d9";

const world = await createWorld();
afterAll(() => world.destroy());
const driver = await startChromedriver(world);
const grid = await startGrid(world, driver, `ada:${PASSWORD}`);

const sessions = async () => (await (await fetch(`http://127.0.0.1:${driver.port}/sessions`)).json()).value;
const navigate = (profile, html) =>
  world.cli(["--profile", profile, "--agent", profile, "navigate", world.site.page(html)]);

beforeAll(() => {
  const at = `${encodeURIComponent(PASSWORD)}@127.0.0.1:${grid.port}`;
  world.configure(`profiles:
  bare: { webdriver: "http://127.0.0.1:${driver.port}" }
  grid:
    webdriver: "http://ada:${at}"
    timeout: 5s
    capabilities: { "goog:chromeOptions": { args: [--user-agent=from-the-grid] } }
  stranger: { webdriver: "http://eve:${at}" }
  picky:
    webdriver: "http://ada:${at}"
    capabilities: { "goog:chromeOptions": { binary: /no/such/${PASSWORD} } }
`);
});

test("a grid's se:cdp and a bare driver both give a browser, and no session outlasts its use", async () => {
  const page = "<script>document.write(navigator.userAgent)</script>";
  expect((await navigate("grid", page)).stdout).toContain("from-the-grid");
  expect((await navigate("bare", page)).stdout).toContain("HeadlessChrome");
  await expect.poll(() => grid.commands.join("\n")).toMatch(/^GET \/session\/\w+\/timeouts$/m);
  const before = (await sessions()).map(({ id }) => id);
  expect(before).toHaveLength(2);

  grid.cut();
  await expect.poll(() => grid.commands.filter((one) => one === "POST /session")).toHaveLength(2);
  expect((await world.cli(["--profile", "grid", "--agent", "grid", "snapshot"])).stdout).toContain("loaded again");
  expect((await sessions()).map(({ id }) => before.includes(id)).sort()).toEqual([false, true]);

  await world.cli(["stop"]);
  await expect.poll(sessions).toEqual([]);
});

test("a refusal gives its cause and no password, in a call and in doctor", async () => {
  const [picky, doctor] = await Promise.all([navigate("picky", ""), world.cli(["doctor"])]);
  expect(picky.stdout).toMatch(/^network: .*it started no browser, and said: session not created/);
  expect(doctor.stdout).toMatch(
    /^fail +remote +stranger: it answered HTTP 401.*; \(ok\) bare: a WebDriver that is ready/m,
  );
  expect(picky.stdout + doctor.stdout).not.toContain("7c41d9");
});
