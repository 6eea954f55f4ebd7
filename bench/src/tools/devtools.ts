import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ANSWERS } from "../../../tests/libraries/application.js";
import { OFFLINE_SWITCHES, SANDBOXED } from "../chromium.js";
import { packageVersion, peerFolder } from "../paths.js";
import { type Move, TURNS } from "../site/application.js";
import { answerTo, movesOf, STAGES } from "../site/checkout.js";
import { linesWith } from "./scripts.js";
import type { Tool } from "./tool.js";

const PACKAGE = peerFolder("chrome-devtools-mcp");
const SERVER = [
  join(PACKAGE, "out/Default/gen/src/bin/chrome-devtools-mcp.js"),
  "--no-usage-statistics",
  "--no-performance-crux",
];
const JOINS = "--browser-url=";

function uidIn(snapshot: string, control: string): string {
  const uid = new RegExp(`uid=(\\S+) ${control}`).exec(snapshot)?.[1];
  if (!uid) throw new Error(`no uid for ${control} in:\n${snapshot.slice(0, 6000)}`);
  return uid;
}

/** Its scripts run in the page, so their events are synthetic. */
function scriptOf(moves: Move[]): string {
  return `async () => { for (const [verb, selector, value] of ${JSON.stringify(moves)}) {
    const element = document.querySelector(selector);
    if (verb === "fill") { element.focus(); document.execCommand("insertText", false, value); }
    else if (verb === "select") {
      [...element.options].find(({ text }) => text === value).selected = true;
      element.dispatchEvent(new Event("change", { bubbles: true }));
    } else {
      for (const type of ["mousedown", "mouseup"]) element.dispatchEvent(new MouseEvent(type, { bubbles: true, composed: true }));
      element.click();
    }
    await new Promise((resolve) => setTimeout(resolve));
  } }`;
}

export const devtools: Tool = {
  id: "devtools",
  label: "Chrome DevTools MCP",
  version: () => packageVersion(PACKAGE),

  configure: ({ folder, chromium, env }) => ({
    command: process.execPath,
    args: [
      ...SERVER,
      "--headless",
      `--executable-path=${chromium}`,
      `--user-data-dir=${join(folder, "profile")}`,
      ...[...OFFLINE_SWITCHES, ...(SANDBOXED ? [] : ["--no-sandbox"])].map((arg) => `--chrome-arg=${arg}`),
    ],
    cwd: folder,
    env: { ...env, CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1", CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: "1" },
    // It greets each start with a long notice.
    stderr: "ignore",
  }),

  /** It serves one client, so each agent has a server. The first starts the browser, and the others join it. */
  async share(server, index) {
    if (index === 0) return { ...server, args: [...server.args, "--chrome-arg=--remote-debugging-port=0"] };
    const [port] = readFileSync(join(server.cwd, "profile", "DevToolsActivePort"), "utf8").split("\n");
    return { ...server, args: [...SERVER, `${JOINS}http://127.0.0.1:${port}`] };
  },

  driver(mcp, { args }) {
    let pageId = args.some((arg) => arg.startsWith(JOINS)) ? undefined : 1;
    const call = (tool: string, input: object = {}): Promise<string> => mcp.call(tool, { pageId, ...input });
    const snapshot = (): Promise<string> => call("take_snapshot");
    const run = (script: string): Promise<string> =>
      call("evaluate_script", { function: script, waitForStableDom: false });
    const look = (selector: string): Promise<string> =>
      run(`() => document.querySelector(${JSON.stringify(selector)}).innerText`);
    const click = (uid: string): Promise<string> => call("click", { uid, includeSnapshot: true });
    const fillForm = (seen: string, fields: [control: string, value: string][], includeSnapshot = false) =>
      call("fill_form", {
        elements: fields.map(([control, value]) => ({ uid: uidIn(seen, control), value })),
        includeSnapshot,
      });
    async function goto(url: string): Promise<void> {
      if (pageId !== undefined) await call("navigate_page", { url });
      else pageId = Number(/^(\d+): .*\[selected\]/m.exec(await call("new_page", { url }))?.[1]);
    }
    const navigate = (url: string): Promise<string> => goto(url).then(snapshot);

    /** It takes no selectors, so each control is found in the last snapshot. */
    async function applyByLooking(url: string): Promise<string> {
      let seen = await navigate(url);
      const clickEach = async (...controls: string[]): Promise<void> => {
        for (const control of controls) seen = await click(uidIn(seen, control));
      };
      await fillForm(seen, [
        ['textbox "Full name', ANSWERS["Full name"]],
        ['textbox(?! ")', ANSWERS.Email],
        ['textbox "Phone', ANSWERS.Phone],
        ["generic value=", ANSWERS["Cover letter"]],
        ['radio " ?Part time', "true"],
        ['switch " ?Remote', "true"],
        ['checkbox " ?I accept', "true"],
      ]);
      await clickEach('combobox "Choose a country');
      // Its snapshot leaves out this list's options.
      await call("type_text", { text: ANSWERS.Country, submitKey: "Enter" });
      await clickEach('textbox "Start date');
      seen = await fillForm(seen, [['combobox "Month', "March"]], true);
      await clickEach('.*"March 15, 2027', 'combobox "Team', 'option "Platform', 'searchbox "Skills');
      for (const text of ANSWERS.Skills) await call("type_text", { text, submitKey: "Enter" });
      await clickEach('button "Apply');
      return seen;
    }

    return {
      navigate,
      snapshot,
      refOf: uidIn,
      click,
      fill: (uid, value) => call("fill", { uid, value, includeSnapshot: true }),
      async apply(url, scripted) {
        if (!scripted) return applyByLooking(url);
        await goto(url);
        await run(scriptOf(TURNS.flat()));
        return look("h1");
      },
      async checkOut(url, scripted) {
        if (scripted) {
          await goto(url);
          // A script ends with its page.
          for (const stage of STAGES) await run(scriptOf(movesOf(stage)));
          return look("h1");
        }
        let seen = await navigate(url);
        for (const { fields, button } of STAGES) {
          await fillForm(
            seen,
            fields.map((field) => [`${field.role} " ?${field.label}"`, answerTo(field)]),
          );
          seen = await click(uidIn(seen, `button "${button}"`));
        }
        return seen;
      },
      // It has no search tool.
      find: (url, phrase) => goto(url).then(() => run(`() => ${linesWith(phrase)}`)),
      look,
    };
  },
};
