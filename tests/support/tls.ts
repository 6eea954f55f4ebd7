import { readFileSync } from "node:fs";
import { request } from "node:https";
import { Readable } from "node:stream";

/** A `fetch` that trusts one certificate, which Node's own cannot be told once it runs. */
export function fetchTrusting(certificateFile) {
  const ca = readFileSync(certificateFile);
  return (url, { method, headers, body, signal } = {}) =>
    new Promise((resolve, reject) => {
      const options = { ca, method, signal, headers: Object.fromEntries(new Headers(headers)) };
      const answered = (answer) => {
        const { statusCode: status, headers } = answer;
        resolve(new Response(status === 204 ? null : Readable.toWeb(answer), { status, headers }));
      };
      request(url, options, answered).on("error", reject).end(body);
    });
}
