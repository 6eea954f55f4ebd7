// What each kind of secret holds.
import type { TOTP } from "otpauth";
import { Failure } from "../core/errors.js";
import type { StoredSecret } from "../store/secrets-file.js";

const MAX_BYTES = 4096;
const BASE32 = /^[A-Z2-7]{8,}=*$/;

function seedOf(value: string): string {
  const seed = /^otpauth:/i.test(value) && URL.canParse(value) ? new URL(value).searchParams.get("secret") : value;
  return (seed ?? "").replace(/[\s-]/g, "").toUpperCase();
}

export async function generatorOf(value: string): Promise<TOTP | undefined> {
  const { TOTP, URI } = await import("otpauth");
  if (!BASE32.test(seedOf(value))) return undefined;
  try {
    const generator = /^otpauth:/i.test(value) ? URI.parse(value) : new TOTP({ secret: seedOf(value) });
    return generator instanceof TOTP ? generator : undefined;
  } catch {
    return undefined;
  }
}

export function credentialsOf(value: string): { username: string; password: string } {
  const colon = value.indexOf(":");
  return { username: value.slice(0, colon), password: value.slice(colon + 1) };
}

/** The value, and the part of it that a page may show by itself. */
export function partsToMask(kind: StoredSecret["kind"], value: string): string[] {
  if (kind === "text") return [value];
  return [value, kind === "totp" ? seedOf(value) : credentialsOf(value).password];
}

export async function checkValue(kind: StoredSecret["kind"], value: string): Promise<void> {
  const problem = [
    value.trim() === "" && "the value is empty. Pass it on standard input",
    Buffer.byteLength(value) > MAX_BYTES && `a secret has at most ${MAX_BYTES} bytes`,
    kind === "basic" && !value.includes(":") && "a basic secret is USER:PASSWORD",
    kind === "totp" &&
      !(await generatorOf(value)) &&
      "a totp secret is the base32 key that the site shows beside its QR code, or an otpauth://totp/ address",
  ].find(Boolean);
  if (problem) throw new Failure("bad_input", `${problem}. Nothing was stored.`);
}
