import { expect, test } from "vitest";
import { valueAt, withValue } from "../../src/setup/clients/format.ts";
import { jsonFormat } from "../../src/setup/clients/json.ts";
import { tomlFormat } from "../../src/setup/clients/toml.ts";

const json = jsonFormat({ comments: true });
const PATH = ["s", "tabwarden"];
const ENTRY = { command: 'C:\\a "b"\\$&node', args: ["x", "mcp"], env: { A: "é" } };
const comments = (text) => text.match(/keep\d/g) ?? [];
const plain = (value) => structuredClone(withValue(value, ["s"], value.s ?? {}));

/** Makes an edit, and expects it to be the only one. */
function edit(format, text, path, value) {
  const edited = value === undefined ? format.remove(text, path) : format.set(text, path, value);
  expect(plain(format.parse(edited)), edited).toEqual(plain(withValue(format.parse(text), path, value)));
  return edited;
}

test.for([
  [json, '{"s":{"a":1}}'],
  [json, '{\n  "s": {}\n}\n'],
  [json, '{\r\n    "s": {\r\n        "a": [1,2], // keep1, too\r\n    }\r\n}'],
  [json, '{\n "s": {\n  "a": 1 /* keep1, */\n  // keep2,\n }\n}'],
  [json, '{"s": {"old": 1}, "s": { "a": 12345678901234567890 }}'],
  [tomlFormat, 'x = """\n[s.tabwarden]\n"""\nn = 9223372036854775807\nd = 1979-05-27'],
  [tomlFormat, "s.a.command = 'x' # keep1\n\n[[other]]\nlist = [\n  [1],\n]\n"],
  [tomlFormat, '[s]\na = { command = "x" }\n# keep1\n'],
  [tomlFormat, 's = { a = { command = "x" } } # keep1\n'],
])("adding an entry and removing it gives the same text: %$", ([format, text]) => {
  expect(edit(format, edit(format, text, PATH, ENTRY), PATH)).toBe(text);
});

test.for([
  [json, ""],
  [json, "// keep1"],
  [json, "{ // keep1\n}"],
  [json, '{"s": null}'],
  [tomlFormat, ""],
])("an entry goes into a file with nothing in it: %$", ([format, text]) => {
  expect(comments(edit(format, text, PATH, ENTRY))).toEqual(comments(text));
});

test.for([
  [
    json,
    '{"s": {\n"tabwarden": {"command": "t", // keep1\n"args": ["mcp" /* keep2 */], "env": {}}, // keep3\n"b": 1}}',
  ],
  [json, '{"s": { // keep3\n"tabwarden": {"command": "t", "args": ["mcp"], "env": {"B": "c"}}}}'],
  [
    tomlFormat,
    `[ s . "tabwarden" ]\ncommand = 't#=' # keep1\nargs = [\n 'mcp', # keep2\n]\n[b]\n# keep3\n[s.tabwarden.env]\nB = "c"`,
  ],
  [tomlFormat, '[s]\ntabwarden.command = "t"\ntabwarden.env.B = "c"\nb.command = "u" # keep3\n'],
  [tomlFormat, '[s]\ntabwarden = { command = "t", env = { B = "c" } }\n# keep3\n'],
])("an entry is updated and removed however it is written: %$", ([format, text]) => {
  let edited = edit(format, text, [...PATH, "command"], ENTRY.command);
  edited = edit(format, edited, [...PATH, "args"], ENTRY.args);
  edited = edit(format, edited, [...PATH, "env", "A"], "é");
  expect(valueAt(format.parse(edited), PATH)).toMatchObject(ENTRY);
  expect(comments(edited)).toEqual(comments(text));
  expect(comments(edit(format, edited, PATH))).toEqual(["keep3"]);
});

test("a new entry is indented as its file is", () => {
  expect(json.set('{\n\t"a": [1,2]\n}\n', PATH, { command: "t" })).toBe(
    '{\n\t"a": [1,2],\n\t"s": {\n\t\t"tabwarden": {\n\t\t\t"command": "t"\n\t\t}\n\t}\n}\n',
  );
});
