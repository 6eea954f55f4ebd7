// Text that style sheets add with `::before` and `::after`.

const PSEUDO = /::(?:before|after)$/;
const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const TOKEN = new RegExp(String.raw`[\w-]+\((?:${STRING}|[^)"])*\)|${STRING}|/`, "g");
/** Icon fonts draw these, and they say nothing as text. */
const PRIVATE_USE = /\p{Co}/gu;

const selectorsBySheet = new WeakMap<CSSStyleSheet, { rules: number; selectors: string[] }>();

let allSheetsRead = true;

/** Whether the walk sees all generated text. */
export function seesAllGeneratedText(): boolean {
  return allSheetsRead;
}

function decode(string: string): string {
  return string
    .slice(1, -1)
    .replace(/\\(?:([\da-f]{1,6}) ?|(.))/gi, (_, hex: string | undefined, character: string) =>
      hex ? String.fromCodePoint(Number.parseInt(hex, 16)) : character,
    );
}

/** What a computed `content` value reads as: its alternative text, after a slash, if it has one. */
export function textOfContent(content: string): string {
  const tokens: string[] = content.match(TOKEN) ?? [];
  const strings = tokens.slice(tokens.indexOf("/") + 1).filter((token) => token.startsWith('"'));
  return strings.map(decode).join("").replace(PRIVATE_USE, "");
}

export function generatedText(element: Element, pseudo: "::before" | "::after"): string {
  const { content, display, visibility } = getComputedStyle(element, pseudo);
  if (display === "none" || visibility !== "visible") return "";
  const text = textOfContent(content);
  return text && display !== "inline" ? ` ${text} ` : text;
}

function rulesOf(sheet: CSSStyleSheet | null): CSSRuleList | [] {
  try {
    return sheet?.cssRules ?? [];
  } catch {
    // A sheet from another origin cannot be read.
    allSheetsRead = false;
    return [];
  }
}

function selectorsIn(rules: Iterable<CSSRule>): string[] {
  return [...rules].flatMap((rule) => {
    if (rule instanceof CSSImportRule) return selectorsIn(rulesOf(rule.styleSheet));
    if (!(rule instanceof CSSStyleRule)) return rule instanceof CSSGroupingRule ? selectorsIn(rule.cssRules) : [];
    const { content } = rule.style;
    if (!content || !(/attr\(|var\(/.test(content) || textOfContent(content).trim())) return [];
    return rule.selectorText
      .split(/(?<=::(?:before|after)), /)
      .filter((selector) => PSEUDO.test(selector))
      .map((selector) => selector.replace(PSEUDO, "").replace(/(^|\s)$/, "$1*"));
  });
}

function selectorsOf(sheet: CSSStyleSheet): string[] {
  const rules = rulesOf(sheet);
  const known = selectorsBySheet.get(sheet);
  if (known?.rules === rules.length) return known.selectors;
  const selectors = selectorsIn(rules);
  selectorsBySheet.set(sheet, { rules: rules.length, selectors });
  return selectors;
}

/** The elements that a root's sheets may add text to. Asking every element for its pseudo-elements would be too slow. */
export function elementsWithGeneratedText(root: Document | ShadowRoot): Iterable<Element> {
  const selectors = [...root.styleSheets, ...root.adoptedStyleSheets].flatMap(selectorsOf);
  // `:is()` passes over a selector that it cannot parse.
  return selectors.length > 0 ? root.querySelectorAll(`:is(${selectors.join()})`) : [];
}
