// nginx with TLS on loopback, configured as docs/tunnels.md says. Only its ports, name and files are replaced.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { freePort } from "./ports.ts";
import { ROOT } from "./world.ts";

/** Gives its origin, the loopback port that it passes requests to, and its certificate's file. */
export async function startNginx(world) {
  const folder = mkdtempSync(join(world.folder, "nginx-"));
  const file = (name) => join(folder, name);
  const [port, behind] = [await freePort(), await freePort()];
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=localhost";
  execFileSync("openssl", [...request.split(" "), "-keyout", file("key"), "-out", file("cert")], { stdio: "ignore" });
  const documented = /```nginx\n([^`]*)```/
    .exec(readFileSync(join(ROOT, "docs", "tunnels.md"), "utf8"))[1]
    .replace("listen 443", `listen 127.0.0.1:${port}`)
    .replace(/\S+\.crt/, file("cert"))
    .replace(/\S+\.key/, file("key"))
    .replace("browser.example.com", "localhost")
    .replace("127.0.0.1:8931", `127.0.0.1:${behind}`);
  expect(documented).toContain(`listen 127.0.0.1:${port} ssl;`);
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((one) => `${one}_temp_path ${file(one)};`);
  writeFileSync(
    file("nginx.conf"),
    `daemon off; pid ${file("pid")}; user ${userInfo().username}; events {}
http { access_log off; ${temporary.join(" ")}\n${documented}}`,
  );
  const nginx = spawn("/usr/sbin/nginx", ["-e", "stderr", "-c", file("nginx.conf")], { stdio: ["ignore", 2, 2] });
  const exited = once(nginx, "exit");
  world.cleanups.push(() => nginx.kill() && exited);
  // It writes this file once it listens.
  await vi.waitUntil(() => existsSync(file("pid")), 15_000);
  return { origin: `https://localhost:${port}`, behind, cert: file("cert") };
}
