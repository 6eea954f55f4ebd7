import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** The three built-in providers' markup, as far as their locators go. None of the buttons says "send". */
const MARKUP = {
  chatgpt: {
    composer: `<div id="prompt-textarea" contenteditable="true" class="in"></div>`,
    send: `<button data-testid="send-button" class="go" hidden>↑</button>`,
    stop: `<button data-testid="stop-button">■</button>`,
    answer: `<div data-message-author-role="assistant" class="out"></div>`,
  },
  gemini: {
    composer: `<rich-textarea><div class="ql-editor in" contenteditable="true"></div></rich-textarea>`,
    send: `<button class="send-button go" hidden>➤</button>`,
    stop: `<button aria-label="Stop response">■</button>`,
    answer: `<model-response><message-content class="out"></message-content><button>Copy</button></model-response>`,
  },
  grok: {
    composer: `<div class="ProseMirror in" contenteditable="true"></div>`,
    send: `<button aria-label="Submit" class="go" hidden>↑</button>`,
    stop: `<button>Stop</button>`,
    answer: `<div data-testid="assistant-message" class="out"></div>`,
  },
};

/** Shows an old answer, and a still older one late: only once a prompt has been sent. */
function chatPage(markup, path) {
  return `<title>Chat</title><main><div id="thread"></div>${markup.composer}${markup.send}<span id="busy"></span></main><script>
    const markup = ${JSON.stringify(markup)};
    const [composer, button] = [".in", ".go"].map((selector) => document.querySelector(selector));
    function add(html, text, place = "beforeend") {
      thread.insertAdjacentHTML(place, "<section>" + html + "</section>");
      const part = (place === "beforeend" ? thread.lastChild : thread.firstChild).querySelector(".out");
      part.textContent = text;
      return part;
    }
    add(markup.answer, "An old answer");
    composer.oninput = () => { button.hidden = false };
    button.onclick = async () => {
      const prompt = composer.innerText;
      composer.textContent = "";
      button.hidden = true;
      add('<p class="out"></p>', prompt);
      add(markup.answer, "A still older answer", "afterbegin");
      busy.innerHTML = markup.stop;
      const response = await fetch("${path}/ask", { method: "POST", body: prompt });
      const answer = add(markup.answer, "");
      try {
        for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) answer.append(chunk);
      } finally {
        busy.innerHTML = "";
      }
    };</script>`;
}

function gate() {
  const one = { open: () => {} };
  one.passed = new Promise((resolve) => {
    one.open = resolve;
  });
  return one;
}

/** A stand-in for a chat site, made the provider `name`. It answers `NAME says: PROMPT`, in two parts. */
export function chatSite(world, name, { like = name, host = "url", page } = {}) {
  const { site } = world;
  const path = `/chat-${name}`;
  const html = chatPage(MARKUP[like], path);
  let gates: { start; end } | undefined;
  site.route(path, (_, response) =>
    response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(page?.() ?? html),
  );
  site.route(`${path}/ask`, async ({ body }, response) => {
    const held = gates;
    gates = undefined;
    await held?.start.passed;
    response.writeHead(200, { "content-type": "text/event-stream" }).write(`${name} says:`);
    await held?.end.passed;
    response.end(` ${body}`);
  });
  const own =
    like === name
      ? ""
      : "composer: .in\nsend: .go\nstreaming: '#busy button'\nanswer: '[data-testid=assistant-message]'\n";
  mkdirSync(join(world.home, "providers"), { recursive: true, mode: 0o700 });
  writeFileSync(join(world.home, "providers", `${name}.yaml`), `url: ${site[host](path)}\n${own}`);
  return {
    prompts: () => site.received(`${path}/ask`).map(({ body }) => body),
    loads: () => site.received(path).length,
    /** Holds the next answer before each of its parts. */
    hold() {
      gates = { start: gate(), end: gate() };
      return { start: gates.start.open, end: gates.end.open };
    },
  };
}
