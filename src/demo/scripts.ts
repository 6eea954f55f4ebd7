// What each agent does. They know the site only by its address and by what the tools tell them.
import type { Agent } from "./agent.js";
import type { Owner } from "./owner.js";
import { POSTAGE, VARIETY_COUNT, WANTED_VARIETY } from "./site/pages.js";

export const MEMBER = { name: "Demo Member", password: "tall-sunflower-8841", garden: "Allotment" };
export const NOTICE_TEXT = "Seed swap on Saturday at ten.";
export const DENIAL = /^denied: the owner refused /;

export interface Company {
  /** Every agent's tab, by its name. */
  tabs: ReadonlyMap<string, string>;
  owner: Owner;
}

export interface Script {
  name: string;
  goal: string;
  /** The page on which it opens its tab. */
  path: string;
  run(agent: Agent, company: Company): Promise<void>;
}

async function join(agent: Agent): Promise<void> {
  const fields = [
    { target: "Full name", value: MEMBER.name },
    { target: "Password", value: MEMBER.password },
    { target: "Garden", value: MEMBER.garden },
    { target: "I will bring seeds back", value: "true" },
  ];
  await agent.step({
    does: "fills four fields in one call",
    tool: "browser_fill_form",
    input: { fields },
    expect: [/Full name.*Demo Member/, /Garden.*Allotment/],
  });
  await agent.step({
    does: "looks at the form, where the password is not shown",
    tool: "browser_snapshot",
    input: {},
    expect: [/textbox "Password"/],
  });
  await agent.step({
    does: "submits it",
    tool: "browser_click",
    input: { target: "Join the library" },
    expect: [/^effect: navigated/, /heading "Welcome to the library"/],
  });
}

async function edit(agent: Agent): Promise<void> {
  const save = { tool: "browser_click", input: { target: "Save" } };
  await agent.step({
    does: "writes a notice",
    tool: "browser_type",
    input: { target: "Notice text", text: NOTICE_TEXT },
    expect: [/Seed swap/],
  });
  await agent.step({
    does: "saves, and is told that the server failed",
    ...save,
    expect: [/^request: POST \/api\/notice 500/, /alert.*Could not save/],
  });
  await agent.step({ does: "saves again", ...save, expect: [/^request: POST \/api\/notice 200/, /Notice saved/] });
}

async function shop(agent: Agent, { owner }: Company): Promise<void> {
  const reserve = { tool: "browser_click", input: { target: "Reserve a packet" } };
  await agent.step({
    does: "tries a button under a consent banner",
    ...reserve,
    refused: true,
    expect: [/^not_actionable: .*Cookie consent/],
  });
  await agent.step({
    does: "answers the banner",
    tool: "browser_click",
    input: { target: "Essential only" },
    expect: [/^- - dialog "Cookie consent"/],
  });
  await agent.step({ does: "reserves the packet", ...reserve, expect: [/heading "Your packet is reserved"/] });
  await agent.step({
    does: "follows a link that redirects to a forbidden host",
    tool: "browser_click",
    input: { target: "Free postage from our partner" },
    refused: true,
    expect: [/^policy: .*localhost/],
  });
  const pending = await agent.step({
    does: "tries to pay the postage, which needs the owner",
    tool: "browser_click",
    input: { target: `Pay £${POSTAGE}` },
    expect: [/^pending r\d+: waiting for the owner's permission to pay/],
  });
  const id = /r\d+/.exec(pending)?.[0] ?? "";
  await owner.answer(id);
  await agent.step({
    does: "collects the result of its click",
    tool: "browser_wait_for",
    input: { id },
    expect: [/heading "The postage is paid"/],
    orElse: DENIAL,
  });
}

async function research(agent: Agent, { tabs }: Company): Promise<void> {
  await agent.step({
    does: "tries to click in the editor's tab",
    tool: "browser_click",
    input: { tab: tabs.get("editor"), target: "Save" },
    refused: true,
    expect: [/^tab_leased: /],
  });
  const drawerLine = /cell "(D-\d+)"/;
  const found = await agent.step({
    does: `searches ${VARIETY_COUNT} rows for one variety`,
    tool: "browser_find",
    input: { text: WANTED_VARIETY },
    expect: [new RegExp(`cell "${WANTED_VARIETY}"`), drawerLine],
  });
  await agent.step({
    does: "asks for the drawer that it found",
    tool: "browser_type",
    input: { target: "Drawer to fetch", text: drawerLine.exec(found)?.[1], submit: true },
    expect: [/heading "The drawer is on its way"/],
  });
}

export const SCRIPTS: Script[] = [
  { name: "member", goal: "join the library", path: "/join", run: join },
  { name: "editor", goal: "post a notice", path: "/notice", run: edit },
  { name: "shopper", goal: "reserve the seed of the month, and pay its postage", path: "/featured", run: shop },
  { name: "researcher", goal: `find the ${WANTED_VARIETY}`, path: "/catalogue", run: research },
];
