import { statSync } from "node:fs";
import { count } from "../core/text.js";
import type { Home } from "../store/home.js";
import { Keychain } from "../store/keychain.js";
import { secretsFile } from "../store/secrets-file.js";

/** Says where secrets are kept. */
export async function checkSecrets(home: Home): Promise<{ status: "ok" | "warn"; detail: string }> {
  const file = secretsFile(home);
  const secrets = file.read()?.secrets ?? [];
  const inFile = secrets.filter(({ value }) => value !== undefined).length;
  const inKeychain = secrets.length - inFile;
  const problem = await new Keychain(home).problem();
  const where = problem
    ? `kept in the file ${file.path} (mode 0600, unencrypted), for want of a keychain: ${problem}`
    : "kept in the OS keychain";
  const trouble = [
    inFile > 0 && process.platform !== "win32" && statSync(file.path).mode & 0o077
      ? `The file is open to other users. Run: chmod 600 "${file.path}"`
      : "",
    problem && inKeychain > 0 ? `${count(inKeychain, "secret")} in the keychain can be neither typed nor masked` : "",
    !problem && inFile > 0
      ? `The file ${file.path} still has ${count(inFile, "secret")}; set each again to move it`
      : "",
  ].filter(Boolean);
  return { status: trouble.length > 0 ? "warn" : "ok", detail: [where, ...trouble].join(". ") };
}
