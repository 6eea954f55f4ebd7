// DOM methods that only read, but that the browser's check does not know to be harmless.
import { halt, replaceMethods } from "./halt.js";

const { indexOf } = Array.prototype;

function getElementById(this: ParentNode, id: unknown): Element | null {
  const escaped = String(id).replace(/[^\w-]/gu, (character) => `\\${character.codePointAt(0)?.toString(16)} `);
  return escaped ? this.querySelector(`[id="${escaped}"]`) : null;
}

function matches(this: Element, selector: unknown): boolean {
  const text = String(selector);
  // The usual selectors are spared a search of the parent, which for `closest` ends as one of the whole page.
  const [simple, tag, className] = /^([a-z][a-z\d]*)?(?:\.([a-zA-Z_][\w-]*))?$/.exec(text) ?? [];
  if (simple && (!className || this.ownerDocument.compatMode === "CSS1Compat"))
    return (!tag || this.localName === tag) && (!className || this.classList.contains(className));
  if (!this.parentNode || /:scope|&/i.test(text)) halt();
  return indexOf.call(this.parentNode.querySelectorAll(text), this) >= 0;
}

function isUndisplayed(element: Element | null): boolean {
  return element !== null && (getComputedStyle(element).display === "none" || isUndisplayed(element.parentElement));
}

/** Some boxes that have a size are still skipped, and one without a size may still be drawn. */
function isPlainlyDrawn(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  for (let outer = element.parentElement; outer; outer = outer.parentElement)
    if (outer.localName === "details" || getComputedStyle(outer).contentVisibility !== "visible") return false;
  return width + height > 0;
}

class Walker {
  declare currentNode: Node;

  constructor(
    readonly root: Node,
    readonly whatToShow: number,
    readonly filter: NodeFilter | null,
  ) {
    this.currentNode = root;
  }

  nextNode(): Node | null {
    const { root, whatToShow, filter } = this;
    let node = this.currentNode;
    let verdict: number = NodeFilter.FILTER_SKIP;
    while (verdict !== NodeFilter.FILTER_ACCEPT) {
      let next = verdict === NodeFilter.FILTER_REJECT ? null : node.firstChild;
      for (let up: Node | null = node; !next && up && up !== root; up = up.parentNode) next = up.nextSibling;
      if (!next) return null;
      node = next;
      if (!(whatToShow & (1 << (node.nodeType - 1)))) verdict = NodeFilter.FILTER_SKIP;
      else if (!filter) verdict = NodeFilter.FILTER_ACCEPT;
      else verdict = Number(typeof filter === "function" ? filter(node) : filter.acceptNode(node));
    }
    this.currentNode = node;
    return node;
  }
}

export function standInForDom(): void {
  replaceMethods(DocumentFragment.prototype, { getElementById });
  replaceMethods(Document.prototype, {
    getElementById,
    createTreeWalker: (root: Node, whatToShow = -1, filter: NodeFilter | null = null) =>
      new Walker(root, whatToShow, filter),
  });
  for (const { prototype } of [HTMLCollection, HTMLFormControlsCollection]) {
    replaceMethods(prototype, {
      namedItem(name: string): unknown {
        return name in prototype || /^\d+$/.test(name) ? halt() : (Object(this)[name] ?? null);
      },
    });
  }
  replaceMethods(Node.prototype, {
    isSameNode(other: unknown): boolean {
      return this === other;
    },
    getRootNode(options?: GetRootNodeOptions): Node {
      const parent = this.parentNode ?? (options?.composed && this instanceof ShadowRoot ? this.host : null);
      return parent ? parent.getRootNode(options) : this;
    },
  });
  replaceMethods(Element.prototype, {
    matches,
    closest(selector: string): Element | null {
      return matches.call(this, selector) ? this : (this.parentElement?.closest(selector) ?? null);
    },
    checkVisibility(options?: object): boolean {
      return !isUndisplayed(this) && ((options === undefined && isPlainlyDrawn(this)) || halt());
    },
    getClientRects(): DOMRect[] {
      if (isUndisplayed(this)) return [];
      return getComputedStyle(this).display !== "inline" && isPlainlyDrawn(this)
        ? [this.getBoundingClientRect()]
        : halt();
    },
  });
  replaceMethods(DOMRectReadOnly.prototype, {
    toJSON(): object {
      const { x, y, width, height, top, right, bottom, left } = this;
      return { x, y, width, height, top, right, bottom, left };
    },
  });
  replaceMethods(CSSStyleDeclaration.prototype, {
    getPropertyValue(name: string): string {
      const value: unknown = /^-?[a-z][a-z-]*$/.test(name) && Object(this)[name];
      return typeof value === "string" ? value : halt();
    },
  });
}
