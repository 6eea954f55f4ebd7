// Tells a key or a person's address from the words and numbers that people put in paths.

const EMAIL = /[^\s@/]@[^\s@/]+\.[a-z]{2}/i;
const JWT = /eyJ[\w-]{6,}/;
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;
const KNOWN_KEY = /(?:^|[^a-z])(?:[sr]k[_-](?:live|test|proj)|gh[opsur]|github_pat|glpat|xox[a-z])[_-][\w-]{4}/i;
/** A word, an acronym or a number. Random text falls into many short ones. */
const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;

function pieceLength(text: string): number {
  const pieces = text.match(PIECE) ?? [];
  return pieces.join("").length / pieces.length;
}

/** `run` is letters and digits only. */
function isRandomRun(run: string): boolean {
  const { length } = run;
  if (length < 12) return false;
  if (/^\d+$/.test(run)) return length >= 20;
  if (length >= 16 && (/^[\da-f]+$/i.test(run) || /[^aeiouy\d]{7}/i.test(run))) return true;
  if (/\d/.test(run)) return length >= 20 || pieceLength(run) <= 4;
  const isOneCase = /^(?:[a-z]+|[A-Z]+)$/.test(run);
  return isOneCase ? length >= 24 : pieceLength(run) < (length >= 20 ? 3.8 : 3);
}

/** Base64 has dashes, underscores and signs of its own, which cut it into runs too short to judge. */
function isBase64(text: string): boolean {
  if (!/^[\w+/-]{16,}={0,2}$/.test(text) || !/[a-z]/.test(text) || !/[A-Z].*[A-Z]/.test(text)) return false;
  return text.endsWith("=") || pieceLength(text) < 2.9;
}

export function isTokenLike(text: string): boolean {
  if ([EMAIL, JWT, UUID, KNOWN_KEY].some((shape) => shape.test(text))) return true;
  return text.split(".").some(isBase64) || text.split(/[^a-z\d]+/i).some(isRandomRun);
}
