import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { csvText, decode } from "../../src/flows/csv.ts";
import { recordPlaybook } from "../../src/flows/recording.ts";
import { editedRows, identify } from "../../src/flows/row-history.ts";
import { resumableUrl } from "../../src/flows/saved-runs.ts";
import { readSheet } from "../../src/flows/sheet.ts";
import { expandStep } from "../../src/flows/variables.ts";
import { fill, goto } from "../support/forms.ts";
import { holds, pageText } from "../support/property.ts";

const steps = [fill("Full name", "{{var:name}}"), fill("Email", "{{var:email}}"), fill("Plan", "{{var:plan}}")];
const playbook = { steps, vars: new Map([["name"], ["email"], ["plan", "Free"]]) };
const sheetOf = (content, given = []) => readSheet(decode(Buffer.from(content)).text, playbook, new Map(given));
const valuesOf = (content) => sheetOf(content).rows.map(({ values, fault }) => fault ?? Object.fromEntries(values));

describe("a CSV file", () => {
  const plain = 'name,email\n"Zoë “Z”, €",z@example.org\nAda,a@example.org\n';
  const windows = { ë: 0xeb, "“": 0x93, "”": 0x94, "€": 0x80 };

  test.each([
    ["nothing unusual", plain],
    ["a byte-order mark and CRLF", `\ufeff${plain.replaceAll("\n", "\r\n")}`],
    ["semicolons", "name;email\nZoë “Z”, €;z@example.org\nAda;a@example.org"],
    ["a sep= line", "sep=;\nname;email\nZoë “Z”, €;z@example.org\nAda;a@example.org"],
    ["tabs in UTF-16", Buffer.from("\ufeffname\temail\r\nZoë “Z”, €\tz@example.org\r\nAda\ta@example.org", "utf16le")],
    ["UTF-16 the other way round", Buffer.from(`\ufeff${plain}`, "utf16le").swap16()],
    ["Windows-1252", [...plain].map((letter) => windows[letter] ?? letter.charCodeAt(0))],
    ["a title and empty rows", `Sign-ups; March,\n,\n\n${plain.replace("\nAda", "\n,\n\nAda")},\n`],
    ["a rule under the header", plain.replace("\n", "\n---,---\n")],
    ["headers in another case, or as labels", plain.replace("name,email", " Full Name , E-MAIL")],
    [
      "other columns, and its header repeated",
      'id,email,name\n1,z@example.org,"Zoë “Z”, €"\nid,email,name\n2,a@example.org,Ada',
    ],
  ])("with %s gives the same rows", (_, content) => {
    expect(valuesOf(content)).toEqual([
      { name: "Zoë “Z”, €", email: "z@example.org" },
      { name: "Ada", email: "a@example.org" },
    ]);
  });

  test("numbers its rows by the lines that they start on", () => {
    expect(sheetOf('Title\n\nname,email\n"a\nb",c\n\nd,e').rows.map(({ line }) => line)).toEqual([4, 7]);
  });

  test.each([
    ["Smith, J,j@example.org", "3 cells"],
    ["Exported in March", "1 cell"],
    ["Total,12", "totals"],
    ["\x1b[32mJo,j@example.org", "control character"],
    ["#N/A,j@example.org", "spreadsheet's error"],
    ["4.11E+15,j@example.org", "shortened"],
    ["{{secret:bank}},j@example.org", "placeholder"],
  ])("does not run the row %s", (row, why) => {
    expect(valuesOf(`name,email\n${row}`)).toEqual([expect.stringContaining(why)]);
  });

  test.each([
    ["name\nAda", "no column is named email"],
    ["name,email,plans\nAda,a,Pro", 'rename "plans"'],
    ["name,email,Name\nAda,a,Bo", "2 columns are named name"],
    ["Ada,a@example.org\nBo,b@example.org", "no column is named for a variable"],
    ['name,email\n"Ada,a\nBo,b', "quote"],
    ["PK\x03\x04", "workbook"],
    ["", "empty"],
  ])("%j is refused", (content, why) => {
    expect(() => sheetOf(content)).toThrow(why);
  });

  test("of results has no cell that a spreadsheet would run", () => {
    const formula = fc.tuple(fc.constantFrom("", " ", "\t", "a;", "a,"), fc.constantFrom("=", "+", "-", "@"), pageText);
    holds(formula, fc.constantFrom(",", ";", "\t"), ([before, sign, rest], delimiter) => {
      const [[cell, other]] = parse(csvText([[`${before}${sign}SUM(${rest})`, "-12.5"]], delimiter), {
        delimiter,
        bom: true,
      });
      expect(cell).not.toMatch(/(^|[,;\t])\s*[=+\-@]SUM/);
      expect(other).toBe("-12.5");
    });
  });
});

describe("a row", () => {
  const rowsOf = (text) => identify(sheetOf(text).rows);
  const before = rowsOf("name,email,plan\nAda,a@x.org,Pro\nBo,b@x.org,Pro");
  const journal = (status) => new Map(before.map(({ key, cells }) => [key, { status, sent: true, cells }]));
  const edits = (text, status = "done") => editedRows(rowsOf(text), journal(status)).size;

  test("keeps its key when the file is sorted, its columns moved and others added", () => {
    const after = rowsOf("Plan;note;EMAIL;name\nPro;x;b@x.org; Bo\nPro;;a@x.org;Ada");
    expect(after.map(({ key }) => key)).toEqual(before.map(({ key }) => key).reverse());
  });

  test("that is there twice is two rows", () => {
    const [first, second] = rowsOf("name,email\nAda,a\nAda,a");
    expect(first.key).not.toBe(second.key);
  });

  test("is known as an edit of one that was sent, unless the site turned that down", () => {
    expect(edits("name,email,plan\nAda L,a@x.org,Pro\nBo,b@x.org,Pro")).toBe(1);
    expect(edits("name,email,plan\nAda L,a@x.org,Pro", "failed")).toBe(0);
    expect(edits("name,email,plan\nCy,c@x.org,Pro\nBo,b@x.org,Pro")).toBe(0);
  });
});

describe("a recorded playbook", () => {
  const record = (recorded, given = []) => recordPlaybook(recorded, new Map(given), (text) => text.includes("hunter2"));

  test("makes variables of what was typed, and looks for them in what it expects", () => {
    const { steps: kept, vars } = record([fill("First name *", "Ada"), { do: "expect", value: "Hi Ada, of Adalia" }]);
    expect([...vars]).toEqual([["first_name", "Ada"]]);
    expect(kept.map(({ value }) => value)).toEqual(["{{var:first_name}}", "Hi {{var:first_name}}, of Adalia"]);
  });

  test("leaves literals alone where its author chose the variables", () => {
    const { steps: kept, vars } = record([fill("Name", "{{var:who}}"), fill("Plan", "Pro")], [["who", "Ada"]]);
    expect([...vars]).toEqual([["who", undefined]]);
    expect(kept[1].value).toBe("Pro");
  });

  test.each([
    [fill("Word", "hunter2"), "hunter2"],
    [fill("CVC", 123), "123"],
    [fill("Number", "4242 4242 4242 4242"), "4242"],
    [goto("https://me:pw123@a.example/"), "pw123"],
    [goto("https://a.example/form?lang=en&token=abc"), "abc"],
    [goto("https://a.example/invite/k3y"), "k3y"],
    [goto("https://a.example/reset/a1b2c3d4"), "a1b2c3d4"],
    [goto("https://a.example/#access_token=abc"), "abc"],
  ])("keeps nothing private of %j", (step, part) => {
    const { steps: kept, vars } = record([step]);
    expect(JSON.stringify([kept, [...vars]])).not.toContain(part);
  });

  test.each(["https://a.example/login?next=home", "http://wiki.internal/new?id={{var:id}}#/edit"])(
    "keeps %s",
    (url) => {
      expect(record([goto(url)]).steps[0].value).toBe(url);
    },
  );
});

test("a variable is one part of an address, unless the address starts with it", () => {
  const lookup = ({ name }) => ({ site: "https://a.example/x", q: "a&b=c/d" })[name];
  expect(expandStep(goto("{{var:site}}?q={{var:q}}"), lookup).value).toBe("https://a.example/x?q=a%26b%3Dc%2Fd");
});

test("a saved run keeps a tab's place in a list, and no more of its query", () => {
  expect(resumableUrl("https://a.example/list?q=my+illness&page=7&token=abc#top")).toBe(
    "https://a.example/list?page=7",
  );
});
