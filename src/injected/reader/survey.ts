// Runs in the page's own world, and lists what its scripts have added there. A page that lies only misleads a reader.
export interface Survey {
  globals: string[];
  /** Those of the globals that are plainly not the browser's own. */
  replaced: string[];
  /** The properties given to nodes, by node name, and to `navigator`. */
  added: Record<string, string[]>;
}

function isNative(owner: object, name: string): boolean {
  const { get, value } = Object.getOwnPropertyDescriptor(owner, name) ?? {};
  const code: unknown = get ?? value;
  return typeof code === "function" && Function.prototype.toString.call(code).endsWith("{ [native code] }");
}

export function survey(target?: Node): string {
  const added = new Map<string, Set<string>>();
  const inherited = new Map<object, string[]>();

  function addedTo(prototype: object | null): string[] {
    if (!prototype || prototype === Object.prototype) return [];
    const names = inherited.get(prototype) ?? [
      ...Object.getOwnPropertyNames(prototype).filter((name) => !/^[A-Z_]+$/.test(name) && !isNative(prototype, name)),
      ...addedTo(Object.getPrototypeOf(prototype)),
    ];
    inherited.set(prototype, names);
    return names;
  }

  function note(kind: string, object: object): void {
    for (const name of [...Object.getOwnPropertyNames(object), ...addedTo(Object.getPrototypeOf(object))])
      added.set(kind, (added.get(kind) ?? new Set<string>()).add(name));
  }

  function visit(root: Document | ShadowRoot): void {
    note(String(root.nodeName), root);
    for (const element of root.querySelectorAll("*")) {
      note(String(element.nodeName), element);
      if (element.shadowRoot) visit(element.shadowRoot);
    }
  }

  note("navigator", navigator);
  visit(document);
  const targetRoot = target?.getRootNode();
  if (targetRoot instanceof ShadowRoot) visit(targetRoot);
  const globals = Object.getOwnPropertyNames(window).filter((name) => !/^\d+$/.test(name));
  const found: Survey = {
    globals,
    replaced: globals.filter((name) => /^[a-z]/.test(name) && !isNative(window, name)),
    added: Object.fromEntries([...added].map(([kind, names]) => [kind, [...names]])),
  };
  return JSON.stringify(found);
}
