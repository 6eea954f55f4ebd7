// Enough of a shell's grammar to tell commands from text. It runs nothing and expands nothing.

const PIECE =
  /(?<space>[ \t]+|\\\r?\n)|(?<end>[;&|()`\r\n]|\$\()|(?<redirect>[<>]+&?)|\$?'(?<single>[^']*)'?|"(?<double>(?:[^"\\]+|\\.)*)"?|\\(?<escaped>[^\w.])|(?<plain>[^\s;&|()`<>'"\\$#]+|.)/sy;
const HERE_DOCUMENT = /(?<!<)<<-?[ \t]*(['"]?)(\w+)\1([^\n]*)\n(?:([\s\S]*?)\n)??[ \t]*\2(?=\r?\n|$)/g;
const SUBSTITUTION = /(?<!\\)(?:\$\(([^)]*)|`([^`]*)`)/g;

export interface Script {
  /** The words of each simple command, without their quotes. */
  commands: string[][];
  /** The bodies of its here-documents. */
  documents: string[];
}

export function parseScript(source: string): Script {
  const documents: string[] = [];
  const text = `${source}\n`.replace(HERE_DOCUMENT, (_all, _quote, _name, restOfLine: string, body = "") => {
    documents.push(body);
    return restOfLine;
  });
  const commands: string[][] = [];
  let words: string[] = [];
  let word: string | undefined;
  const endWord = (): void => {
    if (word !== undefined) words.push(word);
    word = undefined;
  };
  for (let at = 0; at < text.length; ) {
    if (word === undefined && text[at] === "#") at = text.indexOf("\n", at);
    PIECE.lastIndex = at;
    const match = PIECE.exec(text);
    if (!match?.groups) break;
    at += match[0].length;
    const { end, single, double, escaped, plain } = match.groups;
    for (const [, inParentheses, inTicks] of double?.matchAll(SUBSTITUTION) ?? [])
      commands.push(...parseScript(inParentheses ?? inTicks ?? "").commands);
    const part = single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? escaped ?? plain;
    if (part === undefined) endWord();
    else word = (word ?? "") + part;
    if (end === undefined) continue;
    commands.push(words);
    words = [];
  }
  endWord();
  return { commands: [...commands, words].filter((one) => one.length > 0), documents };
}
