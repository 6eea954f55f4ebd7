// Reading requests and refusing them, within bounds.
import { type IncomingMessage, type OutgoingHttpHeaders, type ServerResponse, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import type * as z from "zod";
import { parseJson } from "../core/json.js";
import { textWithin } from "../core/streams.js";

/** Closing on a body that is still arriving would reset the connection before the sender has read why. */
const LINGER_MS = 1000;

/** Thrown by a site to end a request with that status. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string = STATUS_CODES[status] ?? "",
    readonly headers: OutgoingHttpHeaders = {},
  ) {
    super(message);
  }
}

export function refuse(response: ServerResponse, { status, message, headers }: Refusal): void {
  const { req: request } = response;
  const plain = { "content-type": "text/plain; charset=utf-8", "x-content-type-options": "nosniff" };
  response.writeHead(status, { ...plain, "cache-control": "no-store", ...headers }).end(message);
  if (request.complete) return;
  const { socket } = request;
  const linger = setTimeout(() => socket.destroy(), LINGER_MS);
  request.once("end", () => clearTimeout(linger)).resume();
}

export function refuseUpgrade(socket: Duplex, { status }: Refusal): void {
  socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nconnection: close\r\n\r\n`, () => socket.destroy());
}

export async function bodyOf(request: IncomingMessage, maxBytes: number): Promise<string> {
  const tooLarge = (): Refusal =>
    new Refusal(413, `bad_input: the body is over ${maxBytes} bytes. Nothing was done. Send less at a time.`);
  if (Number(request.headers["content-length"]) > maxBytes) throw tooLarge();
  const body = await textWithin(request.iterator({ destroyOnReturn: false }), maxBytes);
  if (body === undefined) throw tooLarge();
  return body;
}

export async function jsonOf<T>(request: IncomingMessage, schema: z.ZodType<T>, maxBytes = 4096): Promise<T> {
  const parsed = schema.safeParse(parseJson(await bodyOf(request, maxBytes)));
  if (parsed.success) return parsed.data;
  throw new Refusal(400);
}

export function bearerOf({ headers }: IncomingMessage): string | undefined {
  return /^bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1];
}

export function pathOf({ url = "" }: IncomingMessage): string {
  return url.split("?")[0] ?? "";
}
