// `URL` and `URLSearchParams` without side effects. They halt at whatever they might get wrong.
import { halt } from "./halt.js";

// Matching writes to its pattern, so each run has to make its own.
const urlParts = (): RegExp => /^(?:(https?:)(?=\/\/))?(?:\/\/([^/?#]+))?([^?#]*)(\?[^#]*)?(#.*)?$/i;
const plainText = (): RegExp => /^[\w!#$%&()*+,./:;=?@[\]~-]*$/;
const hostAndPort = (): RegExp =>
  /^((?:[a-z\d_-]+\.)*[a-z][a-z\d_-]*|(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(?:\.(?=\d)|(?=:|$))){4})(?::([1-9]\d{0,4}))?$/;
const DEFAULT_PORTS: Record<string, string> = { "http:": "80", "https:": "443" };

function decoded(text: string): string {
  try {
    return decodeURIComponent(text.replaceAll("+", " "));
  } catch {
    return halt();
  }
}

function encoded(text: string): string {
  const escaped = (character: string): string => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
  return encodeURIComponent(text)
    .replace(/[!'()~]/g, escaped)
    .replaceAll("%20", "+");
}

function withoutDots(path: string): string {
  const given = path.split("/").slice(1);
  const kept: string[] = [];
  for (const segment of given) {
    if (segment === "..") kept.pop();
    else if (segment !== ".") kept.push(segment);
  }
  if (/\/\.\.?$/.test(path)) kept.push("");
  return `/${kept.join("/")}`;
}

export class PureSearchParams {
  declare readonly pairs: [string, string][];

  constructor(query: unknown = "") {
    if (typeof query !== "string") halt();
    const pairs = query.replace(/^\?/, "").split("&").filter(Boolean);
    this.pairs = pairs.map((pair) => [decoded(pair.replace(/=.*/s, "")), decoded(pair.replace(/^[^=]*=?/, ""))]);
  }

  get size(): number {
    return this.pairs.length;
  }

  getAll(name: unknown): string[] {
    return this.pairs.filter(([key]) => key === String(name)).map(([, value]) => value);
  }

  get(name: unknown): string | null {
    return this.getAll(name)[0] ?? null;
  }

  has(name: unknown, value?: unknown): boolean {
    return this.getAll(name).some((held) => value === undefined || held === String(value));
  }

  keys(): Iterator<string> {
    return this.pairs.map(([key]) => key).values();
  }

  values(): Iterator<string> {
    return this.pairs.map(([, value]) => value).values();
  }

  entries(): Iterator<[string, string]> {
    return this.pairs.values();
  }

  [Symbol.iterator](): Iterator<[string, string]> {
    return this.entries();
  }

  forEach(visit: (value: string, name: string, all: this) => void): void {
    for (const [name, value] of this.pairs) visit(value, name, this);
  }

  toString(): string {
    return this.pairs.map(([name, value]) => `${encoded(name)}=${encoded(value)}`).join("&");
  }

  toJSON(): object {
    return {};
  }
}

type Parts = Record<"protocol" | "hostname" | "port" | "pathname" | "search" | "hash", string>;

function parse(text: string, base: Parts | undefined): Parts {
  const [, scheme, authority, path = "", search, hash = ""] = urlParts().exec(text) ?? halt();
  const odd = !plainText().test(text) || /%2e/i.test(path) || (!authority && /^(\/\/|[^/]*:)/.test(path));
  const protocol = scheme?.toLowerCase() ?? base?.protocol;
  if (odd || !protocol) halt();
  if (!authority) {
    const { hostname, port, pathname: from, search: query } = base ?? halt();
    const pathname = path ? withoutDots(path.startsWith("/") ? path : from.replace(/[^/]*$/, "") + path) : from;
    return { protocol, hostname, port, pathname, search: search ?? (path ? "" : query), hash };
  }
  const [, hostname = "", given = ""] = hostAndPort().exec(authority.toLowerCase()) ?? halt();
  if (Number(given) > 65_535 || hostname.includes("xn--")) halt();
  const port = given === DEFAULT_PORTS[protocol] ? "" : given;
  return { protocol, hostname, port, pathname: withoutDots(path), search: search ?? "", hash };
}

export class PureUrl {
  declare readonly parts: Parts;

  constructor(url: unknown, base?: unknown) {
    this.parts = parse(String(url), base === undefined ? undefined : parse(String(base), undefined));
  }

  toString(): string {
    return hrefOf(this.parts);
  }

  toJSON(): string {
    return hrefOf(this.parts);
  }
}

function hostOf({ hostname, port }: Parts): string {
  return port ? `${hostname}:${port}` : hostname;
}

function hrefOf(parts: Parts): string {
  return `${parts.protocol}//${hostOf(parts)}${parts.pathname}${parts.search}${parts.hash}`;
}

const FIELDS: Record<string, (parts: Parts) => unknown> = {
  href: hrefOf,
  host: hostOf,
  origin: (parts) => `${parts.protocol}//${hostOf(parts)}`,
  protocol: ({ protocol }) => protocol,
  username: () => "",
  password: () => "",
  hostname: ({ hostname }) => hostname,
  port: ({ port }) => port,
  pathname: ({ pathname }) => pathname,
  search: ({ search }) => (search.length > 1 ? search : ""),
  hash: ({ hash }) => (hash.length > 1 ? hash : ""),
  searchParams: ({ search }) => new PureSearchParams(search),
};

for (const [name, read] of Object.entries(FIELDS)) {
  Object.defineProperty(PureUrl.prototype, name, {
    get(this: PureUrl): unknown {
      return read(this.parts);
    },
    set: halt,
  });
}

// Left undefined, these would only throw, and a script could catch that and go on to a wrong answer.
for (const name of ["set", "append", "delete", "sort"])
  Object.defineProperty(PureSearchParams.prototype, name, { value: halt });
for (const name of ["canParse", "parse", "createObjectURL", "revokeObjectURL"])
  Object.defineProperty(PureUrl, name, { value: halt });
