import { Connection } from "../../cdp/connection.js";
import { socketTransport } from "../../cdp/websocket.js";
import type { SocketAddress } from "./endpoint.js";

/** Connects, and hands the connection to `use`. It is closed if that fails, or if `signal` comes first. */
export async function dial<T>(
  { url, headers }: SocketAddress,
  silenceMs: number,
  signal: AbortSignal,
  use: (connection: Connection, product: string) => T | Promise<T>,
): Promise<T> {
  const connection = new Connection(await socketTransport(url, { headers, silenceMs, signal }));
  const close = (): void => connection.close();
  signal.addEventListener("abort", close);
  try {
    const { product } = await connection.browser.send("Browser.getVersion");
    // It is printed at a terminal.
    return await use(connection, product.replace(/[^\w ./-]/g, "").slice(0, 80));
  } catch (error) {
    close();
    throw signal.aborted ? signal.reason : error;
  } finally {
    signal.removeEventListener("abort", close);
  }
}
