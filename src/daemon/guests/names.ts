import { foldName } from "../../core/names.js";
import { squash } from "../../core/text.js";

const MAX_LENGTH = 32;
/** Words that address or stand for someone else, in messages and in the audit log. */
const RESERVED = ["owner", "theowner", "all", "everyone", "anyone", "you"];

/** A name that is safe in a terminal, and that passes for none of those `taken`. */
export function guestName(given: string, taken: readonly string[]): string {
  const plain = squash(given.normalize("NFKC").replace(/[^\p{L}\p{N}\p{M}\s.'-]|[\u3164\u1160\u115f]/gu, ""));
  const short = [...plain.replace(/^[^\p{L}\p{N}]+/u, "")].slice(0, MAX_LENGTH).join("").trim();
  const folded = foldName(short);
  // A name shaped like a guest's id would make `guests remove g2` mean two people.
  const base = !folded || RESERVED.includes(folded) || /^g\d+$/.test(folded) ? "Guest" : short;
  const isFree = (name: string): boolean => !taken.some((other) => foldName(other) === foldName(name));
  let name = base;
  for (let number = 2; !isFree(name); number++) name = `${base} ${number}`;
  return name;
}
