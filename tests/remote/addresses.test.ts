import { expect, test } from "vitest";
import { Endpoint } from "../../src/browser/remote/endpoint.ts";

const endpointAt = (webdriver) => new Endpoint({ webdriver, headers: { "x-key": "key-51d0" } });

test.each([
  ["http://grid.test:4444", "ws://grid.test:5555/cdp", "ws://grid.test:5555/cdp", true],
  ["http://grid.test:4444", "ws://172.17.0.2:5555/cdp", "ws://grid.test:4444/cdp", true],
  ["http://grid.test:4444", "wss://localhost:9222/cdp", "ws://grid.test:4444/cdp", true],
  ["https://grid.test/?token=t", "ws://grid.test:4444/cdp", "wss://grid.test/cdp?token=t", true],
  ["https://grid.test/?token=t", "wss://node.test/cdp", "wss://node.test/cdp", false],
])("%s, naming %s, is followed to %s", (configured, named, followed, hasCredentials) => {
  const { url, headers } = endpointAt(configured).follow(named);
  expect([url.href, "x-key" in headers]).toEqual([followed, hasCredentials]);
});

test("what a grid says is shown without any credential or address", () => {
  const endpoint = endpointAt("https://ada:p%40ss-1@grid.test/k3y-in-path?token=t0ken");
  expect(endpoint.screen("no p@ss-1, k3y-in-path, t0ken or key-51d0 at ws://node.test/x")).toBe("no …, …, … or … at …");
});
