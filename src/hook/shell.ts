// Enough of a shell's grammar to tell commands from text. It runs nothing and expands nothing.

const PIECE =
  /(?<space>[ \t]+|\\\r?\n)|(?<end>[;&|()`\r\n]|\$\()|(?<redirect>[<>]+&?)|\$?'(?<single>[^']*)'?|"(?<double>(?:[^"\\]+|\\.)*)"?|\\(?<escaped>[^\w.])|(?<plain>[^\s;&|()`<>'"\\$#]+|.)/sy;
const HERE_DOCUMENT = /(?<!<)<<-?[ \t]*(['"]?)(\w+)\1([^\n]*)\n(?:([\s\S]*?)\n)??[ \t]*\2(?=\r?\n|$)/g;
const SUBSTITUTION = /(?<!\\)(?:\$\(([^)]*)|`([^`]*)`)/g;

/** Both without their quotes. */
interface SimpleCommand {
  words: string[];
  /** What follows each `<` and `>`. */
  redirections: string[];
}

export interface Script {
  commands: SimpleCommand[];
  /** The bodies of its here-documents. */
  documents: string[];
}

export function parseScript(source: string): Script {
  const documents: string[] = [];
  const text = `${source}\n`.replace(HERE_DOCUMENT, (_all, _quote, _name, restOfLine: string, body = "") => {
    documents.push(body);
    return restOfLine;
  });
  const commands: SimpleCommand[] = [];
  let command: SimpleCommand = { words: [], redirections: [] };
  let word: string | undefined;
  let isRedirection = false;
  const endWord = (): void => {
    if (word === undefined) return;
    (isRedirection ? command.redirections : command.words).push(word);
    word = undefined;
    isRedirection = false;
  };
  for (let at = 0; at < text.length; ) {
    if (word === undefined && text[at] === "#") at = text.indexOf("\n", at);
    PIECE.lastIndex = at;
    const match = PIECE.exec(text);
    if (!match?.groups) break;
    at += match[0].length;
    const { end, redirect, single, double, escaped, plain } = match.groups;
    for (const [, inParentheses, inTicks] of double?.matchAll(SUBSTITUTION) ?? [])
      commands.push(...parseScript(inParentheses ?? inTicks ?? "").commands);
    const part = single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? escaped ?? plain;
    // The 2 of `2>` is no argument.
    if (redirect && /^\d$/.test(word ?? "")) word = undefined;
    if (part === undefined) endWord();
    else word = (word ?? "") + part;
    if (redirect) isRedirection = true;
    if (end === undefined) continue;
    commands.push(command);
    command = { words: [], redirections: [] };
    isRedirection = false;
  }
  endWord();
  return {
    commands: [...commands, command].filter((one) => one.words.length + one.redirections.length > 0),
    documents,
  };
}
