// The rules in force for one project and profile. Pure: the files are read elsewhere.
import { type Address, addressOf, isOnPrivateNetwork, isThisMachine } from "./address.js";
import { type Pattern, parsePattern } from "./patterns.js";
import { builtInSensitive } from "./sensitive.js";
import {
  type Confirmable,
  GUARDED_TOOLS,
  type GuardedTool,
  modeOf,
  type PublicTool,
  type Settings,
  stricter,
  type Verdict,
} from "./settings.js";

export interface Judgement {
  verdict: Verdict;
  /** The line of policy that decided: `allow: example.com`, `mode: allow-list`. */
  rule: string;
  /** The sensitive pattern that it matches. */
  sensitive?: string;
  /** It is off the list as well, and its sensitive pattern is one that anybody's host could match, such as `admin.*`. */
  unlisted?: boolean;
}

export const DEFAULT_CONFIRM: readonly Confirmable[] = ["pay", "delete", "publish", "send"];
export const DEFAULT_DEV_HOSTS: readonly string[] = ["localhost", "127.0.0.1", "[::1]"];

const DASHBOARD_RULE = "the dashboard is the owner's alone";

interface Layer {
  listsOnly: boolean;
  allow: Pattern[];
  devHosts: Pattern[];
}

function patternsOf(texts: readonly string[]): Pattern[] {
  return [...new Set(texts)].map(parsePattern);
}

function judgeByList({ listsOnly, allow }: Layer, address: Address): Judgement {
  const isPrivate = isOnPrivateNetwork(address.host);
  // A bare `*` lists no private address.
  const listed = allow.find((pattern) => pattern.covers(address) && !(isPrivate && pattern.host === "*"));
  if (listed) return { verdict: "allow", rule: `allow: ${listed.text}` };
  if (isPrivate) return { verdict: "ask", rule: "a private-network address that is not under allow" };
  return listsOnly ? { verdict: "ask", rule: "mode: allow-list" } : { verdict: "allow", rule: "mode: block-list" };
}

export class Rules {
  readonly confirm: ReadonlySet<Confirmable>;
  readonly tools: Readonly<Record<GuardedTool, Verdict>>;
  readonly #layers: Layer[];
  readonly #deny: Pattern[];
  readonly #sensitive: Pattern[];
  readonly #publicTools: [Pattern, PublicTool][];

  /**
   * Each of `layers` is a whole policy, and on every question the strictest of them counts.
   * `closed` says why nothing at all is allowed, if so.
   */
  constructor(
    layers: readonly [Settings, ...Settings[]],
    profile = "default",
    readonly closed?: string,
    readonly dashboardPort: () => number | undefined = () => undefined,
  ) {
    const isOwn = profile.toLowerCase() === "own";
    this.#layers = layers.map((layer) => ({
      listsOnly: (modeOf(layer) ?? (isOwn ? "allow-list" : "block-list")) === "allow-list",
      allow: patternsOf(layer.allow ?? []),
      devHosts: isOwn ? [] : patternsOf(layer.dev_hosts ?? DEFAULT_DEV_HOSTS),
    }));
    this.#deny = patternsOf(layers.flatMap((layer) => layer.deny ?? []));
    this.#sensitive = [...patternsOf(layers.flatMap((layer) => layer.sensitive_patterns ?? [])), ...builtInSensitive()];
    this.#publicTools = layers.flatMap((layer) => layer.public_tools ?? []).map((one) => [parsePattern(one.host), one]);
    this.confirm = new Set(layers.flatMap((layer) => layer.confirm ?? DEFAULT_CONFIRM));
    const verdictOn = (tool: GuardedTool): Verdict =>
      layers.map(({ tools }) => tools?.[tool] ?? "ask").reduce(stricter);
    this.tools = Object.fromEntries(GUARDED_TOOLS.map((tool) => [tool, verdictOn(tool)])) as Rules["tools"];
  }

  /** Whether an agent may have a document at this address. Precedence: `deny`, sensitive, `allow`, `mode`. */
  judge(url: string): Judgement {
    if (/^about:blank([?#]|$)/.test(url)) return { verdict: "allow", rule: "about:blank" };
    const address = addressOf(url);
    if (!address) return { verdict: "deny", rule: "only http and https addresses are opened" };
    const denial = this.#isDashboard(address) ? DASHBOARD_RULE : this.#denial(address);
    if (denial) return { verdict: "deny", rule: denial };
    const byList = this.#layers
      .map((layer) => judgeByList(layer, address))
      .reduce((first, next) => (first.verdict === "allow" ? next : first));
    const sensitive = this.#sensitive.find((pattern) => pattern.touches(address));
    if (!sensitive) return byList;
    return {
      verdict: "ask",
      rule: `sensitive: ${sensitive.text}`,
      sensitive: sensitive.text,
      ...(byList.verdict === "ask" && sensitive.host.endsWith("*") && { unlisted: true }),
    };
  }

  /** Whether any request could be refused, as opposed to documents only. */
  get deniesRequests(): boolean {
    return this.#deny.length > 0 || this.closed !== undefined;
  }

  /** The rule that forbids every request to this address, if one does. */
  denial(url: string): string | undefined {
    const address = this.deniesRequests ? addressOf(url) : undefined;
    return address && this.#denial(address);
  }

  #denial(address: Address): string | undefined {
    const denied = this.#deny.find((pattern) => pattern.touches(address));
    return this.closed ?? (denied && `deny: ${denied.text}`);
  }

  /** No tab of a managed browser's agents may load it, not even in the owner's hands. */
  isDashboard(url: string): boolean {
    const address = this.dashboardPort() === undefined ? undefined : addressOf(url);
    return address !== undefined && this.#isDashboard(address);
  }

  #isDashboard({ host, port }: Address): boolean {
    return port === String(this.dashboardPort()) && isThisMachine(host);
  }

  sensitivePattern(url: string): string | undefined {
    const address = addressOf(url);
    return address && this.#sensitive.find((pattern) => pattern.touches(address))?.text;
  }

  /** Never in the owner's own browser. */
  isDevHost(url: string): boolean {
    const address = addressOf(url);
    return address !== undefined && this.#layers.every(({ devHosts }) => devHosts.some((one) => one.covers(address)));
  }

  publicTool(url: string): PublicTool | undefined {
    const address = this.#publicTools.length > 0 ? addressOf(url) : undefined;
    return address && this.#publicTools.find(([pattern]) => pattern.touches(address))?.[1];
  }
}
