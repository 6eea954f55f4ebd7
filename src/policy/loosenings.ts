// What the owner is shown before they trust a project's files.
import { quote } from "../core/text.js";
import { isOnPrivateNetwork } from "./address.js";
import { type Pattern, parsePattern } from "./patterns.js";
import { DEFAULT_CONFIRM, DEFAULT_DEV_HOSTS } from "./rules.js";
import { GUARDED_TOOLS, modeOf, type Settings, stricter } from "./settings.js";

function missing(from: readonly string[] = [], among: readonly string[] = []): string[] {
  return from.filter((one) => !among.includes(one));
}

/** In block-list mode an entry matters only if it can name a private address. */
function mayBePrivate(entry: string): boolean {
  const { host } = parsePattern(entry);
  return isOnPrivateNetwork(host) || /\/\d+$|\*[^.]*$|^[\d.*]*\*[\d.*]*$|\*[^.]*\.arpa$/.test(host);
}

/** Whether a list has a bare host pattern that takes in every host of an entry. */
function isImplied(entry: string, list: readonly string[] = []): boolean {
  const { host } = parsePattern(entry);
  const isWider = (other: Pattern): boolean =>
    other.text === other.host && other.covers({ scheme: "https", host, port: "443", paths: ["/", "/"], query: "" });
  return list.includes(entry) || (!mayBePrivate(entry) && list.map(parsePattern).some(isWider));
}

function loosened(before: Settings, after: Settings): string[] {
  const wasListed = modeOf(before) === "allow-list";
  const hosts = ({ public_tools = [] }: Settings): string[] => public_tools.map(({ host }) => host);
  const say = (key: string, change: string, items: string[]): string[] =>
    items.map((one) => `${key}: ${change} ${quote(one)}`);
  return [
    ...(wasListed && modeOf(after) !== "allow-list" ? ["mode: block-list, in place of allow-list"] : []),
    ...say(
      "allow",
      "adds",
      (after.allow ?? []).filter((one) => (wasListed || mayBePrivate(one)) && !isImplied(one, before.allow)),
    ),
    ...say("deny", "drops", missing(before.deny, after.deny)),
    ...say("sensitive_patterns", "drops", missing(before.sensitive_patterns, after.sensitive_patterns)),
    ...say("confirm", "drops", missing(before.confirm ?? DEFAULT_CONFIRM, after.confirm ?? DEFAULT_CONFIRM)),
    ...GUARDED_TOOLS.flatMap((tool) => {
      const [was, is] = [before.tools?.[tool] ?? "ask", after.tools?.[tool] ?? "ask"];
      return stricter(was, is) === is ? [] : `tools.${tool}: ${is}, in place of ${was}`;
    }),
    ...say("dev_hosts", "adds", missing(after.dev_hosts ?? DEFAULT_DEV_HOSTS, before.dev_hosts ?? DEFAULT_DEV_HOSTS)),
    ...say("public_tools", "drops", missing(hosts(before), hosts(after))),
  ];
}

/** Each way in which `wanted` is more open than some layer now in force. */
export function loosenings(inForce: readonly Settings[], wanted: Settings): string[] {
  return [...new Set(inForce.flatMap((layer) => loosened(layer, wanted)))];
}
