import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { chooseTunnel, programFor } from "../../src/sharing/tunnels/choice.ts";
import { pauseAfter } from "../../src/sharing/tunnels/tunnel.ts";
import { standInCloudflared } from "../support/cloudflared.ts";
import { startNginx } from "../support/nginx.ts";
import { OWNER_KEY, ownerOf } from "../support/owner.ts";
import { freePort } from "../support/ports.ts";
import { expectGone, processesOf } from "../support/processes.ts";
import { connectRemote, send } from "../support/remote.ts";
import { startSshd } from "../support/sshd.ts";
import { fetchTrusting } from "../support/tls.ts";
import { createWorld } from "../support/world.ts";

const world = await createWorld();
const owner = ownerOf(world);
const cloudflared = standInCloudflared(world);
const [sshd, nginx, far] = [{}, {}, {}];

beforeAll(async () => {
  await owner.start();
  Object.assign(sshd, await startSshd(world));
  Object.assign(nginx, await startNginx(world));
  Object.assign(far, await owner.json("token", "create", "far"));
});
afterAll(() => world.destroy());

const throughSsh = (port, host = "relay") => [
  "--tunnel",
  `ssh:${host}`,
  "--ssh-config",
  sshd.config,
  "--ssh-listen",
  `${port}`,
];
const withPath = (PATH) => ({ env: { ...world.env, TABWARDEN_OWNER_KEY: OWNER_KEY, PATH } });
const serving = async () => (await world.status()).serving;
const running = (pattern) => processesOf(world).filter(({ command }) => pattern.test(command));
const TUNNELS = /^ssh |^tabwarden tunnel|stand-in\/cloudflared|^sleep /;

/** Opens a page as a remote agent would, and gives the result's text. */
async function navigate(url, title, options = {}) {
  const agent = await connectRemote(world, url, far.token, options);
  return agent.open(`<h1>${title}</h1>`).finally(agent.close);
}

const statusUnder = async (host, listen) => (await send(`http://${listen}/mcp`, { headers: { host } })).status;

describe("ssh", () => {
  test("carries an agent's calls, and comes back after it is killed", async () => {
    const port = await freePort();
    const { url } = await owner.json("serve", ...throughSsh(port));
    expect(url).toBe(`http://127.0.0.1:${port}/mcp`);
    expect(await navigate(url, "Through ssh")).toContain("Through ssh");

    const [ssh, ...others] = running(/^ssh /);
    expect(others).toEqual([]);
    expect(readFileSync(`/proc/${ssh.pid}/environ`, "utf8")).not.toContain("TABWARDEN_");
    process.kill(ssh.pid, "SIGKILL");
    await expect.poll(async () => (await serving()).tunnel).toMatchObject({ state: "up", restarts: 1 });
    expect(await navigate(url, "And again")).toContain("And again");
    expect(await owner.run(["status"])).toMatch(/^tunnel +ssh to relay is up, after 1 restart; .*SIGKILL/m);
  });

  test("a failure gives ssh's words and the next step, and the earlier tunnel stays", async () => {
    const { url } = await serving();
    const taken = await owner.cli(["share-port", "5173", ...throughSsh(sshd.port)]);
    expect(taken.stderr).toMatch(/^network: .*remote port forwarding failed.*choose another with --ssh-listen/);
    const stranger = await owner.cli(["serve", ...throughSsh(await freePort(), `stranger:${sshd.port}`)]);
    expect(stranger.stderr).toMatch(/Permission denied \(publickey\).*ssh-add/);
    expect(await world.status()).toMatchObject({ serving: { url, tunnel: { state: "up" } }, sharedPorts: [] });
    expect((await fetch(url)).status).toBe(401);
  });

  test("ends with --stop", async () => {
    const { url } = await serving();
    const before = running(TUNNELS);
    expect(before).toHaveLength(2);
    await owner.run(["serve", "--stop"]);
    await expectGone(before);
    await expect(fetch(url)).rejects.toThrow();
  });
});

// share-port.test.ts takes a guest's page and its WebSocket through it.
describe("nginx with TLS, configured as the docs say", () => {
  beforeAll(async () => {
    await owner.run(["serve", "--listen", `127.0.0.1:${nginx.behind}`, "--url", nginx.origin]);
  });

  test("carries an agent's calls", async () => {
    const fetch = fetchTrusting(nginx.cert);
    expect(await navigate(`${nginx.origin}/mcp`, "Through nginx", { fetch })).toContain("Through nginx");
    expect((await fetch(`${nginx.origin}/mcp`)).status).toBe(401);
  });
});

describe("a stand-in for cloudflared", () => {
  const serve = (...args) => owner.cli(["serve", "--json", "--tunnel", ...args], withPath(cloudflared.PATH));

  test("a missing program is named", async () => {
    await owner.run(["serve", "--stop"]);
    const { stderr } = await owner.cli(["serve", "--tunnel", "cloudflared"], withPath(world.project));
    expect(stderr).toMatch(/cloudflared is not on your PATH\. Install it/);
    expect(await serving()).toBeNull();
  });

  test("a quick tunnel is tried until it is back, and the listener follows its new address", async () => {
    const { url, listen } = JSON.parse((await serve("cloudflared")).stdout);
    expect(cloudflared.noted("args")).toBe(
      `tunnel --config /dev/null --no-autoupdate --loglevel info --metrics 127.0.0.1:0 --url http://${listen}`,
    );
    expect(cloudflared.noted("env")).not.toContain(OWNER_KEY);
    const first = running(TUNNELS);
    const [{ pid }] = running(/stand-in\/cloudflared/);
    expect(url).toBe(`https://run-${pid}.trycloudflare.com/mcp`);

    cloudflared.goOffline();
    process.kill(pid, "SIGKILL");
    await expectGone(first);
    await expect
      .poll(() => owner.run(["status"]))
      .toMatch(/is reconnecting.*ended \(failed to request.*no such host\)/);
    cloudflared.goOnline();
    await expect.poll(async () => (await serving()).tunnel.state).toBe("up");
    expect(await owner.run(["status"])).toContain(`it was ${new URL(url).origin}, which no longer works`);
    expect(await statusUnder(new URL((await serving()).url).host, listen)).toBe(401);
    expect(await statusUnder(new URL(url).host, listen)).toBe(403);
  });

  test("a named tunnel has the owner's address", async () => {
    const { url, listen } = JSON.parse((await serve("cloudflared:team", "--url", "https://browser.example")).stdout);
    expect(url).toBe("https://browser.example/mcp");
    expect(cloudflared.noted("args")).toContain(` run --url http://${listen} team`);
  });
});

test("a daemon that is killed leaves no tunnel, nor what a tunnel started", async () => {
  await owner.run(["share-port", "5173", ...throughSsh(await freePort())]);
  const before = running(TUNNELS);
  expect(before).toHaveLength(5);
  process.kill((await world.status()).daemon.pid, "SIGKILL");
  await expectGone(before);
});

describe("what is decided before anything runs", () => {
  const plain = { tls: false };

  test.each([
    [{ tunnel: "ssh:-oProxyCommand=true" }, plain, "--tunnel takes"],
    [{ tunnel: "ssh:me@-relay" }, plain, "--tunnel takes"],
    [{ tunnel: "ssh:relay -A" }, plain, "--tunnel takes"],
    [{ tunnel: "ssh:$(id)@relay" }, plain, "--tunnel takes"],
    [{ tunnel: "ssh:relay:70000" }, plain, "--tunnel takes"],
    [{ tunnel: "cloudflared:--token" }, plain, "--tunnel takes"],
    [{ tunnel: "ssh:relay", sshListen: "0" }, plain, "--ssh-listen takes"],
    [{ tunnel: "ssh:relay", sshListen: "0.0.0.0:80" }, { tls: false, origin: "https://a.example" }, "plain HTTP"],
    [{ tunnel: "ssh:relay", sshListen: "0.0.0.0:8443" }, { tls: true }, "needs --url"],
    [{ sshListen: "8931" }, plain, "go with --tunnel ssh"],
    [{ tunnel: "cloudflared:team" }, plain, "needs --url"],
    [{ tunnel: "cloudflared" }, { tls: false, origin: "https://a.example" }, "Leave out --url"],
    [{ tunnel: "cloudflared" }, { tls: true }, "Leave out --tls-cert"],
  ])("%j is refused", (options, setting, why) => {
    expect(() => chooseTunnel(options, setting)).toThrow(why);
  });

  const near = { host: "127.0.0.1", port: 8931, tls: false };

  test("ssh's far end is on its loopback, and a server that overrides that is not used", () => {
    const { args, reader } = programFor(chooseTunnel({ tunnel: "ssh://me@[::1]:2222" }, plain), near);
    expect(args.join(" ")).toMatch(/ -p 2222 .* -R 127\.0\.0\.1:8931:127\.0\.0\.1:8931 -- me@::1$/);
    const overridden = 'debug1: Remote: Forwarding listen address "127.0.0.1" overridden by server GatewayPorts';
    expect(reader()(overridden).unsafe).toContain("plain HTTP");
  });

  test("cloudflared is up while it has any connection", () => {
    const read = programFor({ kind: "cloudflared", named: { name: "a", origin: "https://a.example" } }, near).reader();
    const events = ["Registered", "Registered", "Unregistered", "Unregistered"];
    const readings = events.map((event, index) => read(`now INF ${event} tunnel connection connIndex=${index % 2}`));
    expect(readings).toEqual([...Array(3).fill({ up: "https://a.example" }), { lost: true }]);
  });

  test("the pause between restarts doubles, up to a minute", () => {
    expect([0, 1, 2, 7, 5000].map(pauseAfter)).toEqual([500, 1000, 2000, 60_000, 60_000]);
  });
});
