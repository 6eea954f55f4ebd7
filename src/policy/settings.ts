// What a policy file says, and how a project's files lie over the home's.

export const VERDICTS = ["allow", "ask", "deny"] as const;
export const MODES = ["allow-list", "block-list"] as const;
export const CONFIRMABLE = ["pay", "delete", "publish", "send", "submit"] as const;
export const GUARDED_TOOLS = ["upload", "drag", "dialog_accept", "script"] as const;

export type Verdict = (typeof VERDICTS)[number];
export type Confirmable = (typeof CONFIRMABLE)[number];
export type GuardedTool = (typeof GUARDED_TOOLS)[number];

export interface PublicTool {
  host: string;
  operator?: string | undefined;
  purpose?: string | undefined;
  input?: string | undefined;
  output?: string | undefined;
  terms?: string | undefined;
  side_effects?: string | undefined;
}

/** One file's keys. A key that it leaves out is undefined. */
export interface Settings {
  mode?: (typeof MODES)[number] | undefined;
  allow?: string[] | undefined;
  deny?: string[] | undefined;
  sensitive_patterns?: string[] | undefined;
  confirm?: Confirmable[] | undefined;
  tools?: { [tool in GuardedTool]?: Verdict | undefined } | undefined;
  dev_hosts?: string[] | undefined;
  public_tools?: PublicTool[] | undefined;
}

export function stricter(a: Verdict, b: Verdict): Verdict {
  return VERDICTS.indexOf(a) >= VERDICTS.indexOf(b) ? a : b;
}

function both<T>(a: T[] | undefined, b: T[] | undefined): T[] | undefined {
  return a && b ? [...new Set([...a, ...b])] : (a ?? b);
}

export function modeOf({ mode, allow }: Settings): Settings["mode"] {
  return mode ?? (allow?.length ? "allow-list" : undefined);
}

function toolsOf(choose: (tool: GuardedTool) => Verdict | undefined): Settings["tools"] {
  return Object.fromEntries(GUARDED_TOOLS.map((tool) => [tool, choose(tool)]));
}

/** A project's two files as one: their lists are joined, and where they disagree the stricter counts. */
export function joined(a: Settings, b: Settings): Settings {
  const modes = [modeOf(a), modeOf(b)];
  return {
    mode: MODES.find((mode) => modes.includes(mode)),
    allow: both(a.allow, b.allow),
    deny: both(a.deny, b.deny),
    sensitive_patterns: both(a.sensitive_patterns, b.sensitive_patterns),
    confirm: both(a.confirm, b.confirm),
    tools: toolsOf((tool) => {
      const [one, other] = [a.tools?.[tool], b.tools?.[tool]];
      return one && other ? stricter(one, other) : (one ?? other);
    }),
    dev_hosts: both(a.dev_hosts, b.dev_hosts),
    public_tools: both(a.public_tools, b.public_tools),
  };
}

/** A project's keys take the place of the home's, except for the lists that only restrict, which add to them. */
export function overlaid(home: Settings, project: Settings): Settings {
  const hasOwnList = modeOf(project) === "allow-list" && project.allow !== undefined;
  return {
    mode: modeOf(project) ?? modeOf(home),
    allow: hasOwnList ? project.allow : both(home.allow, project.allow),
    deny: both(home.deny, project.deny),
    sensitive_patterns: both(home.sensitive_patterns, project.sensitive_patterns),
    confirm: project.confirm ?? home.confirm,
    tools: toolsOf((tool) => project.tools?.[tool] ?? home.tools?.[tool]),
    dev_hosts: project.dev_hosts ?? home.dev_hosts,
    public_tools: both(home.public_tools, project.public_tools),
  };
}
