import { request } from "node:http";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

export function bearer(token) {
  return { authorization: `Bearer ${token}` };
}

/** An MCP client over HTTP. `options` go to its transport. */
export function connectRemote(world, url, token, { clientOptions, ...options } = {}) {
  const transport = new StreamableHTTPClientTransport(new URL(url), {
    requestInit: { headers: bearer(token) },
    ...options,
  });
  return world.connectOver(transport, clientOptions);
}

/** One plain request, which unlike `fetch` may name any host and origin. Gives `{status, text}`. */
export function send(url, { method = "POST", headers = {}, body = { jsonrpc: "2.0", id: 1, method: "ping" } } = {}) {
  const usual = { accept: "application/json, text/event-stream", "content-type": "application/json" };
  return new Promise((resolve, reject) => {
    request(url, { method, headers: { ...usual, ...headers }, agent: false }, async (response) => {
      resolve({ status: response.statusCode, text: (await response.toArray()).join("") });
    })
      .on("error", reject)
      .end(method !== "POST" ? undefined : typeof body === "string" ? body : JSON.stringify(body));
  });
}
