// The form of eleven fields that the tests and the benchmark both fill: `pages/application.html`.

/** By visible label. */
export const ANSWERS = {
  "Full name": "Ada Lovelace",
  Email: "ada@example.com",
  Phone: "4155550123",
  Country: "Germany",
  Skills: ["Python", "Rust"],
  "Start date": "2027-03-15",
  Team: "Platform",
  Contract: "Part time",
  "Cover letter": "I would like to help.",
  Remote: "true",
  "I accept the terms": "true",
};

export const STEPS = [
  ...Object.entries(ANSWERS).map(([target, value]) => ({ do: "fill", target, value })),
  { do: "click", target: "Apply" },
];

/** What the server must receive. */
export const SUBMITTED = {
  name: ["Ada Lovelace"],
  email: ["ada@example.com"],
  phone: ["(415) 555-0123"],
  country: ["de"],
  skills: ["Python", "Rust"],
  start: ["15/03/2027"],
  team: ["platform"],
  contract: ["part"],
  letter: ["I would like to help."],
  remote: ["on"],
  terms: ["on"],
};

export function fieldsOf(body: string): Record<string, string[]> {
  const sent = new URLSearchParams(body);
  return Object.fromEntries([...sent.keys()].map((name) => [name, sent.getAll(name)]));
}
