const URL_STATES = ["returned", "opened", "blocked", "reviewed", "cited"] as const;
export type UrlState = (typeof URL_STATES)[number];

/** The state of an address after a new sighting. What was reviewed stays so, and a blocked address may open later. */
export function advance(state: UrlState | undefined, seen: UrlState): UrlState {
  if (state === undefined || (state === "blocked" && seen === "opened")) return seen;
  return URL_STATES.indexOf(seen) > URL_STATES.indexOf(state) ? seen : state;
}

export function isCitable(state: UrlState | undefined): boolean {
  return state === "reviewed" || state === "cited";
}
