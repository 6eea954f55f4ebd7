import type { PromptHandling } from "../injected/protocol.js";

// The build bundles `src/injected` and sets these.
declare const INJECTED_ENGINE: string;
declare const INJECTED_PAGE_HOOK: string;
declare const INJECTED_READER: string;
declare const INJECTED_SURVEY: string;
declare const INJECTED_WIDGETS: string;
declare const INJECTED_WINDOW: string;

export const WORLD = "tabwarden";

/** The engine has to see a person's edits, even in a document that no agent has looked at. */
const START_ON_INPUT =
  'for(const type of["pointerdown","keydown","beforeinput","submit"])addEventListener(type,()=>{engine()},true)';

/** An element's id is a global in every world. So each of ours that is read before it is set has to be declared. */
const GLOBALS = [
  "retire",
  "inWindow",
  "numbers",
  "reportPassword",
  "reportOwnerInput",
  "reportWindowInput",
  "reportWindowPassword",
];
const DECLARATIONS = `for(const name of${JSON.stringify(GLOBALS)})Object.hasOwn(globalThis,name)||Object.defineProperty(globalThis,name,{writable:true,configurable:true});`;

/** Defines `retire()`, which ends the bar, all that this world listens to on the window, and then the hook. */
const RETIREMENT =
  "{globalThis.retire?.(true);const life=new AbortController,{signal}=life;" +
  "globalThis.addEventListener=(type,listener,options)=>EventTarget.prototype.addEventListener.call(window,type,listener," +
  '{...typeof options=="object"?options:{capture:options},signal});' +
  'globalThis.retire=(isReplaced)=>{globalThis.inWindow?.leave();life.abort();isReplaced||performance.dispatchEvent(new Event("tabwarden:retire"))}}';

/** The command that retires our scripts in every document of a session, before the debugger leaves a tab that stays. */
export const FAREWELL = {
  method: "Page.addScriptToEvaluateOnNewDocument",
  params: { source: "globalThis.retire?.()", worldName: WORLD, runImmediately: true },
} as const;

/** Defines `engine()`, which starts the engine on first use: most frames are never asked anything. */
export const ENGINE_SCRIPT: string = `${DECLARATIONS}${RETIREMENT}{let started;globalThis.engine=()=>started??=(()=>{${INJECTED_ENGINE};return exported})()}${START_ON_INPUT}`;

/** For the engine's world, in a browser with a window. */
export const WINDOW_SCRIPT: string = INJECTED_WINDOW;

export function hookScript(prompts: PromptHandling = "leave"): string {
  return `{const PROMPTS="${prompts}";${INJECTED_PAGE_HOOK}}`;
}

/** A function that adds the code for forms and widgets to a document's engine. Most documents never need it. */
export const LOAD_WIDGETS: string = `function(){${INJECTED_WIDGETS};engine().extend(exported.methods)}`;

/** A function that sets up a world for read-only runs. */
export const READER_SCRIPT: string = `function(){${INJECTED_READER};globalThis.$tabwarden=exported}`;

export const SURVEY_FUNCTION: string = `function(target){${INJECTED_SURVEY};return exported.survey(target)}`;
