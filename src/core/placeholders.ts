// `{{KIND:NAME}}` in a typed value.

export const PLACEHOLDER: RegExp = /\{\{\s*(\w+)\s*:\s*([^{}]{0,200}?)\s*\}\}/g;

/** For each kind, how a name becomes its value. */
export type Sources = Readonly<Record<string, (name: string) => string | Promise<string>>>;

export function hasPlaceholder(text: string): boolean {
  return text.search(PLACEHOLDER) >= 0;
}

/** One pass: what a value itself holds is never expanded. Braces of an unknown kind are plain text. */
export async function expandPlaceholders(text: string, sources: Sources): Promise<string> {
  let expanded = "";
  let from = 0;
  for (const { 0: whole, 1: kind = "", 2: name = "", index } of text.matchAll(PLACEHOLDER)) {
    const source = Object.hasOwn(sources, kind.toLowerCase()) ? sources[kind.toLowerCase()] : undefined;
    expanded += text.slice(from, index) + (source ? await source(name) : whole);
    from = index + whole.length;
  }
  return expanded + text.slice(from);
}
