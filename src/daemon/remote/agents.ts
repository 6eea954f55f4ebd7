// The tokens that the owner has made, and the agent that each stands for.
import { Failure } from "../../core/errors.js";
import { clip, quote } from "../../core/text.js";
import { findByKey, hashOf, newKey } from "../../sharing/keys.js";
import { type Token, type TokensFile, tokensFile } from "../../store/tokens.js";
import type { Parts } from "../parts.js";
import { RemoteAgent } from "./agent.js";
import { agentOfToken, forgetNamesakes } from "./names.js";

const MAX_TOKENS = 200;
const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,39}$/u;

export class RemoteAgents {
  readonly #file: TokensFile;
  readonly #byHash = new Map<string, RemoteAgent>();
  #tokens: Token[] | undefined;

  constructor(readonly parts: Parts) {
    this.#file = tokensFile(parts.home);
  }

  get tokens(): readonly Token[] {
    this.#tokens ??= this.#file.read()?.tokens ?? [];
    return this.#tokens;
  }

  /** Returns the token, which is not kept. */
  create(name: string, project: string, profile: string): string {
    const refused = (why: string, next: string): Failure =>
      new Failure("bad_input", `${why}. Nothing was changed. ${next}.`);
    if (!NAME.test(name))
      throw refused(
        `${quote(clip(name, 80))} is not a token's name`,
        "Use up to 40 letters, digits, dots, dashes and underscores",
      );
    if (this.tokens.some((token) => token.name === name))
      throw refused(`there is a token ${name} already`, `Choose another name, or run tabwarden token revoke ${name}`);
    if (this.tokens.length >= MAX_TOKENS) throw refused(`there are ${MAX_TOKENS} tokens`, "Revoke one first");
    const key = `twt_${newKey()}`;
    this.#store([...this.tokens, { name, hash: hashOf(key), project, profile, createdAt: new Date().toISOString() }]);
    forgetNamesakes(this.parts, { project, agent: agentOfToken(name) });
    return key;
  }

  /** Ends its calls and tasks too. */
  async revoke(name: string): Promise<void> {
    const token = this.tokens.find((one) => one.name === name);
    if (!token)
      throw new Failure(
        "not_found",
        `there is no token ${quote(clip(name, 80))}. Nothing was changed. See them with tabwarden token list.`,
      );
    this.#store(this.tokens.filter((one) => one !== token));
    const agent = this.#byHash.get(token.hash);
    this.#byHash.delete(token.hash);
    await agent?.dismiss("the owner has revoked your token");
  }

  withKey(key: string): RemoteAgent | undefined {
    const token = findByKey(this.tokens, key);
    if (!token) return undefined;
    const { name, hash, project, profile, createdAt: since } = token;
    const agent =
      this.#byHash.get(hash) ??
      new RemoteAgent(this.parts, { agent: agentOfToken(name), project, profile, remote: { id: hash, since } });
    this.#byHash.set(hash, agent);
    return agent;
  }

  #store(tokens: Token[]): void {
    this.#file.write({ tokens });
    this.#tokens = tokens;
  }
}
