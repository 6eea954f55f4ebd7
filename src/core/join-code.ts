// An invitation as one word, for `tabwarden join`: where the owner's daemon is, and the secret.
const PREFIX = "tw1_";
/** 32 bytes, in base64url. */
const SECRET_LENGTH = 43;

export interface JoinCode {
  origin: string;
  secret: string;
}

export function encodeJoinCode({ origin, secret }: JoinCode): string {
  return PREFIX + Buffer.from(`${origin} ${secret}`).toString("base64url");
}

/** Whether it begins as a code does, and lacks its end. */
export function isCutShort(code: string): boolean {
  return code.trim().startsWith(PREFIX) && (decodeJoinCode(code)?.secret.length ?? 0) < SECRET_LENGTH;
}

export function decodeJoinCode(code: string): JoinCode | undefined {
  const encoded = new RegExp(`^${PREFIX}([\\w-]{1,1000})$`).exec(code.trim())?.[1] ?? "";
  const [, origin = "", secret] = /^(https?:\S+) ([\w-]+)$/.exec(Buffer.from(encoded, "base64url").toString()) ?? [];
  return secret && URL.canParse(origin) && new URL(origin).origin === origin ? { origin, secret } : undefined;
}
