/** A result without its `more:` line, and the call that this line names. */
export function splitContinuation(result: string): { text: string; next?: { tool: string; input: object } } {
  const more = /\nmore: (\w+) (\{.*\})$/.exec(result);
  if (!more) return { text: result };
  const [, tool = "", json = ""] = more;
  return { text: result.slice(0, more.index), next: { tool, input: JSON.parse(json) } };
}
