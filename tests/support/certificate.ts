import { execFileSync } from "node:child_process";

/** A key and a certificate that no browser trusts, made anew so that none is kept in the repository. */
export function selfSignedCertificate() {
  const request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost -keyout - -out -";
  const both = execFileSync("openssl", request.split(" "), { stdio: ["ignore", "pipe", "ignore"] });
  return { key: both, cert: both };
}
