// Free text made fit for a public bug report. What is private cannot be listed, so only tabwarden's own words are kept.
import { readdirSync, readFileSync } from "node:fs";
import { homedir, hostname, userInfo } from "node:os";
import { dirname, join } from "node:path";
import { parseJson, stringsIn } from "../core/json.js";
import { escapeRegExp, MASK } from "../core/text.js";
import { readConfig } from "../store/config.js";
import { type Home, realPathOrSelf } from "../store/home.js";
import { joinedNames } from "../store/visits.js";

const WORD = /[\p{L}\p{M}\p{N}_]+/gu;
/** What the browser and the system say, and tabwarden only passes on. */
const CODE = /^(?:ERR_[A-Z_]+|E[A-Z]{3,12}|SIG[A-Z]{3,4})$/;
const OUR_FILE = /^[\w-]+\.(?:yaml|jsonl?|cjs|log|sh|bat|sock)(?::\d+)?$/;
const REST_OF_PATH = String.raw`(?:[\\/][^\s"'():,;]*)?`;

const SHAPES: [RegExp, string][] = [
  [/\b[a-z][\w+.-]*:\/\/\S+|\b(?:data|blob|mailto|javascript):\S+/gi, "<address>"],
  [/[^\s"'(]+@[^\s"')]+/g, "<address>"],
  [/"(?:[^"\\]|\\.)*"?|(?<!\w)'[^']*'|`[^`]*`/g, `"${MASK}"`],
  [/=[^\s)]+/g, `=${MASK}`],
  [/(?<![\w>])(?:[a-z]:[\\/]|\\\\|[~.]*\/)[^\s"'():,;]+/gi, "<path>"],
  [/(?<![\w:])(?:[\da-f]{0,4}:){2,7}[\da-f]{1,4}\b/gi, "<address>"],
  [/\d+(?:[ -]\d+){2,}/g, MASK],
];
const DOTTED = /(?<![\w.-])(?:Chrome\/[\d.]+|[\p{L}\d*_-]+(?:\.[\p{L}\d*_-]+)+(?::\d+)?(?:\/\S*)?)/gu;
const VERSION_NUMBER = /^(?:Chrome\/[\d.]+|v?\d{1,3}\.\d{1,3}(?:\.\d{1,3})?)$/;

function textOf(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

function userName(): string {
  try {
    return userInfo().username;
  } catch {
    return "";
  }
}

/** Values that may be made of ordinary words. */
function knownValues(home: Home): RegExp {
  const stored = (["secrets.json", "facts.json"] as const).flatMap((name) =>
    stringsIn(parseJson(textOf(home.file(name)))),
  );
  const { USER = "", USERNAME = "" } = process.env;
  // That the user is root is a finding, and names nobody.
  const values = [...stored, userName(), USER, USERNAME, hostname()]
    .flatMap((value) => value.split(/\r?\n/))
    .filter((value) => value.trim() && value !== "root" && value !== "text")
    .sort((a, b) => b.length - a.length);
  const anyValue = values
    .map((value) => (value.length < 4 ? `\\b${escapeRegExp(value)}\\b` : escapeRegExp(value)))
    .join("|");
  return new RegExp(anyValue || "(?!)", "gi");
}

/** A profile may be named with one of tabwarden's own words. */
function profileNames(home: Home): RegExp {
  const sources = [
    () => Object.keys(readConfig(home).profiles),
    () => readdirSync(home.folder("profiles")),
    () => joinedNames(home),
  ];
  const names = sources.flatMap((read) => {
    try {
      return read().filter((name) => name !== "default");
    } catch {
      return [];
    }
  });
  return new RegExp(`(?<![\\w<-])(?:${names.map(escapeRegExp).join("|") || "(?!)"})(?![\\w-])`, "g");
}

function folderPattern(path: string): RegExp {
  const spellings = [...new Set([realPathOrSelf(path), path])].map(escapeRegExp).join("|");
  return new RegExp(`(?:${spellings})(?![\\w-])(${REST_OF_PATH})`, "g");
}

export function scrubber(home: Home): (text: string) => string {
  const code = ["daemon.cjs", "doctor.cjs"].map((name) => textOf(join(__dirname, name))).join(" ");
  const ourWords = new Set(code.toLowerCase().match(WORD));
  const known = knownValues(home);
  const profiles = profileNames(home);
  // A folder's name may have spaces, at which a path of unknown shape would seem to end.
  const folders = [home.path, dirname(__dirname), process.cwd(), homedir()]
    .filter((path) => path !== dirname(path))
    .map((path) => ({ pattern: folderPattern(path), isHome: path === home.path }));
  const isKept = (word: string): boolean =>
    /^v?\d+$/.test(word) ? word.length <= 4 : CODE.test(word) || ourWords.has(word.toLowerCase());

  return (text) => {
    let clean = text.replace(/\p{C}/gu, " ");
    for (const { pattern, isHome } of folders)
      clean = clean.replace(pattern, (_all, rest: string) => {
        if (!isHome) return "<path>";
        return rest === "" ? "<home>" : `<home>/${OUR_FILE.test(rest.slice(1)) ? rest.slice(1) : MASK}`;
      });
    clean = clean.replace(known, MASK);
    for (const [shape, replacement] of SHAPES) clean = clean.replace(shape, replacement);
    return clean
      .replace(DOTTED, (name) => (VERSION_NUMBER.test(name) || OUR_FILE.test(name) ? name : "<name>"))
      .replace(profiles, MASK)
      .replace(WORD, (word) => (isKept(word) ? word : MASK));
  };
}
