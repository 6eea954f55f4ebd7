// The browser's check for side effects also stops some harmless syntax. This rewrites it. The check stays the only
// guard: nothing here decides what may run.
import { type AnyNode, parse } from "acorn";
import { fullAncestor } from "acorn-walk";

function isFunction(node: AnyNode | undefined): boolean {
  return /Function(Expression|Declaration)$/.test(node?.type ?? "");
}

class Lowering {
  /** Each node's ancestors, from its parent outward. */
  readonly #above = new Map<AnyNode, AnyNode[]>();
  readonly #children = new Map<AnyNode | undefined, AnyNode[]>();
  readonly #boxed = new Set<AnyNode>();
  /** The one `async` function, if it is the outermost: nothing could then run between its steps. */
  readonly #unwaiting: AnyNode | undefined;
  readonly #root: AnyNode;

  constructor(readonly text: string) {
    this.#root = parse(text, { ecmaVersion: "latest", preserveParens: true });
    fullAncestor(this.#root, (node, _state, path) => {
      const above = path.slice(0, -1).reverse() as AnyNode[];
      this.#above.set(node as AnyNode, above);
      this.#children.set(above[0], [...(this.#children.get(above[0]) ?? []), node as AnyNode]);
    });
    const nodes = [...this.#above.keys()];
    const [only, ...others] = nodes.filter((node) => "async" in node && node.async);
    if (only && others.length === 0 && !this.#ancestors(only).some(isFunction)) this.#unwaiting = only;
    for (const node of nodes) for (const part of this.#boxFor(node, nodes)) this.#boxed.add(part);
  }

  print(node: AnyNode = this.#root): string {
    if (node.type === "ObjectExpression" && node.properties.some(({ type }) => type === "SpreadElement")) {
      const parts = node.properties.map((one) =>
        one.type === "SpreadElement" ? this.print(one.argument) : `{${this.print(one)}}`,
      );
      return `$assign({},${parts.join()})`;
    }
    if (node.type === "AwaitExpression" && this.#unwaiting) return `$await(${this.print(node.argument)})`;
    if (node.type === "VariableDeclarator" && this.#boxed.has(node))
      return `${this.print(node.id)}={v:${node.init ? this.print(node.init) : "void 0"}}`;
    if (node.type === "Identifier" && this.#boxed.has(node)) {
      const [parent] = this.#ancestors(node);
      return `${parent?.type === "Property" && parent.shorthand ? `${node.name}:` : ""}${node.name}.v`;
    }
    let [printed, at] = ["", node.start];
    for (const child of (this.#children.get(node) ?? []).sort((a, b) => a.start - b.start))
      [printed, at] = [printed + this.text.slice(at, child.start) + this.print(child), child.end];
    printed += this.text.slice(at, node.end);
    return node === this.#unwaiting ? printed.replace(/^async\b/, "") : printed;
  }

  #ancestors(node: AnyNode): AnyNode[] {
    return this.#above.get(node) ?? [];
  }

  /** A variable that a closure holds cannot be assigned, but a field can: `let n = 0; n++` becomes `let n = {v: 0}; n.v++`. */
  #boxFor(node: AnyNode, nodes: AnyNode[]): AnyNode[] {
    if (node.type !== "VariableDeclarator" || node.id.type !== "Identifier") return [];
    const [declaration, block, owner] = this.#ancestors(node);
    const kind = declaration?.type === "VariableDeclaration" && declaration.kind;
    if (block?.type !== "BlockStatement" || !(kind === "let" || (kind === "var" && isFunction(owner)))) return [];
    const { id } = node;
    const uses = nodes.filter(
      (use) => use.type === "Identifier" && use.name === id.name && use !== id && this.#ancestors(use).includes(block),
    );
    const isHeld = uses.some((use) => this.#ancestors(use).find(isFunction) !== this.#ancestors(node).find(isFunction));
    return isHeld && uses.every((use) => use.start > node.end && !this.#mayBind(use)) ? [node, ...uses] : [];
  }

  #mayBind(name: AnyNode): boolean {
    const [parent] = this.#ancestors(name);
    if (parent?.type === "VariableDeclarator") return parent.id === name;
    if (isFunction(parent)) return Object(parent).body !== name;
    return /Pattern$|^(RestElement|CatchClause|Class)/.test(parent?.type ?? "");
  }
}

/** The same function or expression, without object spread, `await`, or assignment across closures, where it can be. */
export function lower(source: string): string {
  try {
    return new Lowering(`(${source}\n)`).print();
  } catch {
    // Syntax that is newer than the parser goes to the browser as it is.
    return source;
  }
}
