// The owner's secrets: kept, masked, and given out only for the sites that they are bound to.
import { Failure } from "../core/errors.js";
import { clip, quote } from "../core/text.js";
import { KnownValues } from "../policy/known-values.js";
import { parseDomain, whyNotBound } from "../policy/secret-domains.js";
import type { Home } from "../store/home.js";
import { Keychain, type KeychainAnswer } from "../store/keychain.js";
import { type StoredSecret, secretsFile } from "../store/secrets-file.js";
import { checkValue, credentialsOf, generatorOf, partsToMask } from "./secret-kinds.js";

const NAME = /^[\w.-]{1,64}$/;
const MAX_SECRETS = 200;
const MAX_CODES = 20;

export interface SecretInfo extends Omit<StoredSecret, "value"> {
  store: "keychain" | "file";
}

function infoOf({ value, ...rest }: StoredSecret): SecretInfo {
  return { ...rest, store: value === undefined ? "keychain" : "file" };
}

function isNamed(name: string): (secret: StoredSecret) => boolean {
  return (secret) => secret.name.toLowerCase() === name.toLowerCase();
}

export class Secrets {
  /** A value that was replaced or removed stays here, since a page may still show it. */
  readonly #values = new KnownValues(10 * MAX_SECRETS, true);
  readonly #codes = new KnownValues(MAX_CODES);
  /** What every agent's redactor masks. */
  readonly masked: readonly KnownValues[] = [this.#values, this.#codes];
  readonly #file: ReturnType<typeof secretsFile>;
  readonly #keychain: Keychain;
  /** The values that have been read so far, by name. */
  readonly #known = new Map<string, string>();

  constructor(home: Home) {
    this.#file = secretsFile(home);
    this.#keychain = new Keychain(home);
    try {
      this.#load();
    } catch (error) {
      // A damaged file fails whatever uses a secret, and nothing else.
      console.error(error);
    }
  }

  list(): SecretInfo[] {
    return this.#stored().map(infoOf);
  }

  /** Resolves to what was stored and, if that is in the file, why the keychain did not take it. */
  async set(given: Required<StoredSecret> & { value: string }): Promise<{ secret: SecretInfo; problem?: string }> {
    const { kind, value } = given;
    if (!NAME.test(given.name))
      throw new Failure(
        "bad_input",
        "a name has up to 64 letters, digits, dots, dashes and underscores. Nothing was stored.",
      );
    const domains = [...new Set(given.domains.map(parseDomain))];
    await checkValue(kind, value);
    const former = this.#stored().find(isNamed(given.name));
    if (!former && this.#stored().length >= MAX_SECRETS)
      throw new Failure("queue_full", `there are ${MAX_SECRETS} secrets. Nothing was stored. Remove one first.`);
    const name = former?.name ?? given.name;
    const answer = await this.#keychain.ask({ write: { name, value }, read: [name] });
    const inKeychain = "values" in answer && answer.values[0] === value;
    const secret = { name, kind, domains, ...(!inKeychain && { value }) };
    this.#file.write({ secrets: [...this.#others(name), secret] });
    this.#learn(secret, value);
    return { secret: infoOf(secret), ...("problem" in answer && answer) };
  }

  async remove(name: string): Promise<void> {
    const secret = this.#named(name, "Nothing was removed");
    const answer = secret.value === undefined ? await this.#keychain.ask({ remove: secret.name }) : {};
    this.#file.write({ secrets: this.#others(name) });
    this.#known.delete(secret.name);
    if ("problem" in answer) {
      const next = "Delete its tabwarden entry with the keychain's own tool.";
      throw new Failure(
        "error",
        `agents can no longer use it, but the keychain kept its value (${answer.problem}). ${next}`,
      );
    }
  }

  /** What to type for a secret into a frame of this origin. */
  async textFor(name: string, origin: string): Promise<string> {
    const secret = this.#named(name, "It was not typed");
    const refusal =
      secret.kind === "basic" ? "it only answers its host's HTTP sign-in prompt" : whyNotBound(secret.domains, origin);
    if (refusal) {
      const next = "Only the owner can change that, with tabwarden secret set.";
      throw new Failure("policy", `the secret ${secret.name} was not typed: ${refusal}. ${next}`);
    }
    const value = await this.#valueOf(secret);
    if (secret.kind === "text") return value;
    const code = (await generatorOf(value))?.generate();
    if (!code)
      throw new Failure(
        "error",
        `${secret.name} holds no key for codes. It was not typed. The owner must set it again.`,
      );
    this.#codes.add(code);
    return code;
  }

  /** The answer to an HTTP sign-in prompt from this origin, if a secret is bound to it. */
  async credentialsFor(origin: string): Promise<{ name: string; username: string; password: string } | undefined> {
    const secret = this.#stored().findLast(({ kind, domains }) => kind === "basic" && !whyNotBound(domains, origin));
    return secret && { name: secret.name, ...credentialsOf(await this.#valueOf(secret)) };
  }

  #stored(): StoredSecret[] {
    return this.#file.read()?.secrets ?? [];
  }

  #others(name: string): StoredSecret[] {
    return this.#stored().filter((secret) => !isNamed(name)(secret));
  }

  #named(name: string, undone: string): StoredSecret {
    const stored = this.#stored();
    const secret = stored.find(isNamed(name));
    if (secret) return secret;
    const names = stored.length > 0 ? `The secrets are: ${stored.map((one) => one.name).join(", ")}` : "There are none";
    const next = "The owner adds one with tabwarden secret set NAME --domain HOST.";
    throw new Failure("not_found", `there is no secret ${quote(clip(name, 64))}. ${undone}. ${names}. ${next}`);
  }

  /** Every value must be known before the first result is masked. */
  #load(): void {
    const stored = this.#stored();
    for (const secret of stored) if (secret.value !== undefined) this.#learn(secret, secret.value);
    const missing = this.#missing();
    if (missing.length === 0) return;
    const names = missing.map(({ name }) => name);
    const answer = this.#keychain.readNow(names);
    this.#learnAll(missing, answer);
    // The owner may be about to unlock it.
    if ("problem" in answer) void this.#keychain.ask({ read: names }).then((later) => this.#learnAll(missing, later));
  }

  #missing(): StoredSecret[] {
    return this.#stored().filter(({ name, value }) => value === undefined && !this.#known.has(name));
  }

  #learn({ name, kind }: StoredSecret, value: string): void {
    this.#known.set(name, value);
    for (const part of partsToMask(kind, value)) this.#values.add(part);
  }

  #learnAll(secrets: readonly StoredSecret[], answer: KeychainAnswer): void {
    for (const [index, secret] of secrets.entries()) {
      const value = "values" in answer ? answer.values[index] : undefined;
      if (value && !this.#known.has(secret.name)) this.#learn(secret, value);
    }
  }

  async #valueOf(secret: StoredSecret): Promise<string> {
    if (secret.value !== undefined) this.#learn(secret, secret.value);
    const missing = this.#known.has(secret.name) ? [] : this.#missing();
    const answer = missing.length > 0 ? await this.#keychain.ask({ read: missing.map(({ name }) => name) }) : undefined;
    if (answer) this.#learnAll(missing, answer);
    const value = this.#known.get(secret.name);
    if (value !== undefined) return value;
    const why = answer && "problem" in answer ? answer.problem : "it has no such entry";
    const next = "Ask the owner to unlock it, or to set the secret again.";
    throw new Failure(
      "error",
      `the keychain did not give the secret ${secret.name} (${why}). It was not used. ${next}`,
    );
  }
}
