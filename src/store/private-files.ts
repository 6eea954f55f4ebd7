// Files that are never handed to a page, even from inside the project.
import { closeSync, openSync, readSync } from "node:fs";
import { basename } from "node:path";

const SCANNED_BYTES = 1024 * 1024;
const PRIVATE_KEY =
  /-{4,5} ?BEGIN [A-Z\d ]*PRIVATE KEY( BLOCK)? ?-{4,5}|PuTTY-User-Key-File-\d|AGE-SECRET-KEY-1|openssh-key-v1\0/;
const KEY_NAME = /^id_(rsa|dsa|ecdsa|ed25519)(?!.*\.pub$)|\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keychain(-db)?)$/;
const CREDENTIAL_NAMES = [
  /^\.env|\.env$|^\.dev\.vars/,
  /^[._](netrc|npmrc|yarnrc\.yml|pypirc|pgpass|htpasswd|git-credentials|my\.cnf|s3cfg|boto|dockercfg|vault-token|mcp\.json)$/,
  /^\.?(credentials|secrets?)(\.(json|ya?ml|toml|ini|xml|properties|yml\.enc))?$/,
  /^(client_secret|service[-_]?account).*\.json$|^kubeconfig$|\.(tfstate|tfstate\.backup|tfvars)$/,
];
const CREDENTIAL_FOLDER = /\/\.(ssh|gnupg|aws|azure|kube|docker|password-store|env)\//;
const SETTINGS = /\/\.tabwarden\/(?!(downloads|output)\/)|\/\.aiwg\/browser-allowlist\.ya?ml$/;

/** What a path's names show a file to be, if it is private. */
export function privateByName(path: string): string | undefined {
  const plain = path.toLowerCase().replaceAll("\\", "/");
  // A backup is as private as its original.
  const name = basename(plain).replace(/(\.(bak|old|orig|backup)|~)$/, "");
  if (/\/\.git(\/|$)/.test(plain)) return "part of the repository's history";
  if (SETTINGS.test(plain)) return "one of tabwarden's settings";
  if (KEY_NAME.test(name)) return "named like a key";
  const holdsCredentials = CREDENTIAL_FOLDER.test(plain) || CREDENTIAL_NAMES.some((pattern) => pattern.test(name));
  return holdsCredentials ? "named like a file of credentials" : undefined;
}

export function holdsPrivateKey(path: string, size: number): boolean {
  const start = Buffer.allocUnsafe(Math.min(size, SCANNED_BYTES));
  const descriptor = openSync(path, "r");
  try {
    return PRIVATE_KEY.test(start.toString("latin1", 0, readSync(descriptor, start)));
  } finally {
    closeSync(descriptor);
  }
}
