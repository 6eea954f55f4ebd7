// The rendered document as Markdown. Converters work on light-DOM markup, in which shadow content is missing and
// hidden content is not; this one follows the flat tree, in time linear in its size.
import { squash } from "../core/text.js";
import { fieldValueOf, roleOf } from "./aria.js";
import { forEachChild, isElement, isExponent, isRendered, isVisible, matches, NEVER_RENDERED } from "./dom.js";
import { frameIdOf } from "./registry.js";

/** A block of text, or the place of a frame's content. */
export type Block = string | { frame: string };

const EMPHASIS: Record<string, string | undefined> = { strong: "**", b: "**", em: "*", i: "*", del: "~~", s: "~~" };
const ROWS = "tr, [role=row]";

class Writer {
  readonly blocks: Block[] = [];
  #line = "";

  constructor(readonly skipped: (element: Element) => boolean) {}

  write(text: string): void {
    this.#line += text;
  }

  endBlock(block?: Block): void {
    const text = this.#line
      .replace(/[^\S\n]+/g, " ")
      .replace(/ ?\n ?/g, "\n")
      .trim();
    this.#line = "";
    if (text) this.blocks.push(text);
    if (block) this.blocks.push(block);
  }

  children(element: Element, visible = true): void {
    forEachChild(element, (child) => this.node(child, visible));
  }

  /** An element's content as text of its own. Frames within it follow the block. */
  inner(element: Element, separator: string): string {
    const writer = new Writer(this.skipped);
    writer.children(element);
    writer.endBlock();
    this.blocks.push(...writer.blocks.filter((block) => typeof block !== "string"));
    return writer.blocks.filter((block) => typeof block === "string").join(separator);
  }

  oneLine(element: Element): string {
    return squash(this.inner(element, " "));
  }

  node(node: Node, visible: boolean): void {
    if (node instanceof Text) {
      if (visible) this.write(node.data.replace(/\s+/g, " "));
      return;
    }
    if (!isElement(node) || NEVER_RENDERED.has(node.localName) || this.skipped(node)) return;
    const { display, visibility, whiteSpace } = getComputedStyle(node);
    if (display === "none" || matches(node, "[aria-hidden=true], [hidden=until-found]")) return;
    const inline = display.startsWith("inline") || display === "contents";
    if (!inline) this.endBlock();
    if (visibility !== "visible") this.children(node, false);
    else this.#element(node, roleOf(node), !inline && whiteSpace === "pre");
    if (!inline) this.endBlock();
  }

  #element(element: Element, role: string, preformatted: boolean): void {
    const tag = element.localName;
    const frame = frameIdOf(element);
    if (frame) this.endBlock({ frame });
    else if (tag === "br") this.write("\n");
    else if (tag === "hr") this.endBlock("---");
    else if (matches(element, "input, textarea, select")) this.#field(element, role);
    else if (tag === "pre" || (preformatted && tag === "code")) this.#code(element as HTMLElement);
    else if (role === "heading") this.endBlock(heading(element, this.oneLine(element)));
    else if (role === "list") this.endBlock(this.#list(element));
    else if (role === "blockquote") this.endBlock(this.inner(element, "\n\n").replace(/^(?=[\s\S])/gm, "> "));
    else if (/^(table|grid|treegrid)$/.test(role) && !element.querySelector("table table, td table"))
      this.#table(element);
    else if (role === "img") this.#image(element);
    else if (element instanceof HTMLAnchorElement && element.href) this.#link(element);
    else if (isExponent(element)) this.write(`^${element.textContent}`);
    else if (tag === "code") this.#wrap(element, "`");
    else if (EMPHASIS[tag]) this.#wrap(element, EMPHASIS[tag]);
    else if (role === "button") this.write(` ${this.oneLine(element)} `);
    else if (!matches(element, "iframe, video, audio, canvas")) this.children(element);
  }

  #wrap(element: Element, mark: string, text = this.oneLine(element), close = mark): void {
    const raw = element.textContent ?? "";
    this.write(`${/^\s/.test(raw) ? " " : ""}${text && mark + text + close}${/\s$/.test(raw) ? " " : ""}`);
  }

  #link(link: HTMLAnchorElement): void {
    const text = this.oneLine(link) || squash(link.ariaLabel ?? "");
    const href = link.getAttribute("href") ?? "";
    const samePage = href.startsWith("#") && !/^#[/!]/.test(href);
    // Permalink marks and jumps within the page lead nowhere new.
    if (samePage || link.protocol === "javascript:") this.#wrap(link, "", /^[¶#§]$/.test(text) ? "" : text);
    else this.#wrap(link, "[", text, `](${link.href.replaceAll("(", "%28").replaceAll(")", "%29").slice(0, 2000)})`);
  }

  #image(image: Element): void {
    const alt = squash(image.getAttribute("alt") ?? image.ariaLabel ?? "");
    const source = image instanceof HTMLImageElement && /^https?:/.test(image.src) ? image.src : "";
    if (alt) this.write(`![${alt}](${source})`);
    else if (image instanceof SVGElement) this.children(image);
  }

  #field(field: Element, role: string): void {
    if (role === "checkbox" || role === "radio") this.write((field as HTMLInputElement).checked ? "[x] " : "[ ] ");
    else if (fieldValueOf(field, role)) this.write(` [${fieldValueOf(field, role)}] `);
  }

  #code(element: HTMLElement): void {
    const code = element.innerText.replace(/\n+$/, "");
    const fence = "`".repeat(Math.max(3, ...(code.match(/`{3,}/g) ?? []).map(({ length }) => length + 1)));
    if (code) this.endBlock(`${fence}\n${code}\n${fence}`);
  }

  #list(list: Element): string {
    let number = list instanceof HTMLOListElement ? list.start : undefined;
    const items: string[] = [];
    const add = (child: Node): void => {
      if (child instanceof HTMLSlotElement) {
        forEachChild(child, add);
        return;
      }
      const text = isElement(child)
        ? isRendered(child)
          ? this.inner(child, "\n")
          : ""
        : squash(child instanceof Text ? child.data : "");
      const marker = number === undefined ? "- " : `${number}. `;
      if (!text) return;
      if (number !== undefined) number++;
      items.push(marker + text.replaceAll("\n", `\n${" ".repeat(marker.length)}`));
    };
    forEachChild(list, add);
    return items.join("\n");
  }

  #table(table: Element): void {
    const caption = table.querySelector("caption");
    if (caption) this.endBlock(this.oneLine(caption));
    const rows = this.#grid([...table.querySelectorAll(ROWS)].filter(isRendered));
    if (rows.length === 0) {
      this.children(table);
      return;
    }
    const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
    const lines = rows.map((row) => `| ${Array.from({ length: width }, (_, index) => row[index] ?? "").join(" | ")} |`);
    lines.splice(1, 0, `|${" --- |".repeat(width)}`);
    this.endBlock(lines.join("\n"));
  }

  /** A cell that spans rows is repeated in each, so that every value stays in its column. */
  #grid(rows: readonly Element[]): string[][] {
    const grid = rows.map((): string[] => []);
    rows.forEach((row, index) => {
      let column = 0;
      for (const cell of [...row.children].filter(isRendered)) {
        while (grid[index]?.[column] !== undefined) column++;
        const { colSpan = 1, rowSpan = 1 } = cell as Partial<HTMLTableCellElement>;
        const text = this.oneLine(cell).replaceAll("|", "\\|");
        const width = Math.min(colSpan, 50);
        for (const cells of grid.slice(index, rowSpan === 0 ? undefined : index + rowSpan)) {
          for (let offset = 0; offset < width; offset++) cells[column + offset] = offset === 0 ? text : "";
        }
        column += width;
      }
    });
    return grid;
  }
}

function heading(element: Element, text: string): string {
  const level = Number(element.ariaLevel ?? element.localName[1]) || 2;
  return text && `${"#".repeat(Math.min(level, 6))} ${text}`;
}

function headingLevel(block: Block): number | undefined {
  return typeof block === "string" ? /^(#{1,6}) /.exec(block)?.[1]?.length : undefined;
}

function convert(root: Element, skipped: (element: Element) => boolean = () => false): Block[] {
  const writer = new Writer(skipped);
  writer.node(root, true);
  writer.endBlock();
  return writer.blocks;
}

/** A heading stands for its section: all that follows it, up to the next heading of its level. */
function section(start: Element): Block[] {
  const [title = ""] = convert(start);
  let reached = false;
  const blocks = convert(document.documentElement, (element) => {
    reached ||= element === start;
    return !reached && !element.contains(start) && element.shadowRoot === null;
  });
  const rest = blocks.slice(Math.max(0, blocks.indexOf(title)));
  const end = rest.findIndex((block, index) => index > 0 && (headingLevel(block) ?? 7) <= (headingLevel(title) ?? 0));
  return end < 0 ? rest : rest.slice(0, end);
}

export function markdownOf(target: Element | undefined): { blocks: Block[]; partial: boolean } {
  if (target) return { blocks: roleOf(target) === "heading" ? section(target) : convert(target), partial: false };
  const main = [...document.querySelectorAll("main, [role=main]")].find((element) => element.checkVisibility());
  let partial = main !== undefined;
  const isChrome = (element: Element): boolean => {
    const chrome =
      matches(element, "nav, aside, header, footer, [role]") &&
      /^(navigation|banner|contentinfo|complementary)$/.test(roleOf(element));
    const skip = chrome && !element.querySelector("h1");
    partial ||= skip;
    return skip;
  };
  const dialogs = [...document.querySelectorAll("dialog, [role=dialog], [role=alertdialog]")].filter(
    (dialog) => main && !main.contains(dialog) && !dialog.contains(main) && isVisible(dialog),
  );
  const blocks = main
    ? [...dialogs.flatMap((dialog) => [...convert(dialog), "---"]), ...convert(main)]
    : convert(document.documentElement, isChrome);
  return blocks.length > 0 ? { blocks, partial } : { blocks: convert(document.documentElement), partial: false };
}
