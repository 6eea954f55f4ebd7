// What the owner is shown before they trust a project's files.
import { quote } from "../core/text.js";
import { addressOf, isOnPrivateNetwork } from "./address.js";
import { DEFAULT_CONFIRM, DEFAULT_DEV_HOSTS } from "./rules.js";
import { GUARDED_TOOLS, modeOf, type Settings, stricter } from "./settings.js";

function missing(from: readonly string[] = [], among: readonly string[] = []): string[] {
  return from.filter((one) => !among.includes(one));
}

/** In block-list mode an entry matters only if it can name a private address. */
function mayBePrivate(pattern: string): boolean {
  const host = addressOf(`http://${pattern.replace(/^.*:\/\//, "").replace(/:[\d*]+(\/|$)/, "$1")}`)?.host;
  return host === undefined || /\*$|\*[^.]|\.\d+$/.test(host) || isOnPrivateNetwork(host);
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
      missing(after.allow, before.allow).filter((one) => wasListed || mayBePrivate(one)),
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
