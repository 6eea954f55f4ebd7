import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { IN_OWN_BROWSER, refOf, tabOf, useWorld } from "../support/world.ts";

const { agent, site, world } = useWorld();

function downloaded(result) {
  const [, path, size] = /download: (.+) \((\d+) bytes?\)/.exec(result) ?? expect.fail(result);
  expect(path.startsWith(world.project)).toBe(true);
  expect(readFileSync(path)).toHaveLength(Number(size));
  return { name: basename(path), text: readFileSync(path, "utf8") };
}

function pngSize(data) {
  return { width: data.readUInt32BE(16), height: data.readUInt32BE(20) };
}

describe("a download gives its file's path and size", () => {
  beforeAll(() => {
    const attachment = (name) => ({ "content-disposition": `attachment; filename="${name}"` });
    site.route("/report", (_, response) =>
      setTimeout(() => response.writeHead(200, attachment("report.csv")).end("a,b"), 200),
    );
    site.route("/escape", (_, response) => response.writeHead(200, attachment("../../.bashrc")).end("a,b"));
    site.route("/paper.pdf", (_, response) =>
      response.writeHead(200, { "content-type": "application/pdf" }).end("a,b"),
    );
  });

  test.for([
    "<a href=/report>Get</a>",
    "<a href=/report download>Get</a>",
    "<a href=/report target=_blank>Get</a>",
    "<a href=/escape>Get</a>",
    "<a href=/paper.pdf>Get</a>",
    "<a href=/paper.pdf target=_blank>Get</a>",
    "<form method=post action=/report><button>Get</button></form>",
    `<button onclick="Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(new Blob(['a,b'])), download: 'made.csv'}).click()">Get</button>`,
  ])("from %s", async (html) => {
    await agent.open(html);
    const result = await agent.call("click", { target: "Get" });
    expect(result).toContain("effect: download");
    expect(downloaded(result).text).toBe("a,b");
    expect((await agent.call("tabs", { action: "list" })).match(/^t\d+/gm)).toHaveLength(1);
  });

  test("from a navigation, without replacing an earlier file", async () => {
    const names = [];
    for (let time = 0; time < 2; time++)
      names.push(downloaded(await agent.call("navigate", { url: site.url("/paper.pdf") })).name);
    expect(names[0]).not.toBe(names[1]);
  });

  test("in a later result, if it is slow", async () => {
    let finish = () => {};
    site.route("/big.bin", (_, response) => {
      response.writeHead(200, { "content-type": "application/octet-stream" }).write("x".repeat(5000));
      finish = () => response.end("y");
    });
    await agent.open("<a href=/big.bin>Get</a>");
    expect(await agent.call("click", { target: "Get" })).toContain(
      'effect: download\ndownload: "big.bin" is still arriving',
    );
    finish();
    await expect.poll(() => agent.call("snapshot")).toMatch(/since:\n {2}download: .*big\.bin \(5001 bytes\)/);
  });
});

describe("a popup gives its tab's id", () => {
  test.for([
    ["<a href=URL target=_blank>Open</a>", {}],
    [`<button onclick="window.open('URL', '', 'width=400,height=300')">Open</button>`, {}],
    [`<button onclick="const w = window.open(); setTimeout(() => w.location = 'URL', 50)">Open</button>`, {}],
    ["<a href=URL>Open</a>", { modifiers: ["ControlOrMeta"] }],
    ["<a href=URL>Open</a>", { button: "middle" }],
  ])("from %s %j", async ([html, options]) => {
    const opener = tabOf(
      await agent.open(html.replace("URL", site.crossPage(`<button onclick="this.after('Used')">Inside</button>`))),
    );
    const [, tab] = /effect: popup\npopup: (t\d+) /.exec(await agent.call("click", { target: "Open", ...options }));
    await agent.call("wait_for", { tab, text: "Inside" });
    expect(await agent.call("click", { tab, target: "Inside" })).toContain("Used");
    expect(tabOf(await agent.call("snapshot"))).toBe(opener);
    await agent.call("tabs", { action: "close", tab });
  });

  test("and one that closes itself hands back to its opener", async () => {
    const popup = site.page(`<button onclick="opener.postMessage('Signed in'); window.close()">Allow</button>`);
    await agent.open(
      `<button onclick="window.open('${popup}')">Sign in</button><script>onmessage = e => document.body.append(e.data)</script>`,
    );
    const [, tab] = /popup: (t\d+)/.exec(await agent.call("click", { target: "Sign in" }));
    await agent.call("tabs", { action: "select", tab });
    expect(await agent.call("click", { target: "Allow" })).toContain("this tab has closed");
    expect(await agent.call("wait_for", { text: "Signed in" })).toContain("is on the page");
  });
});

describe("an upload", () => {
  const SHOW = "Promise.all([...files].map(f => f.text())).then(texts => document.body.append('Read ' + texts))";

  beforeAll(() => {
    for (const name of ["one", "two"]) writeFileSync(join(world.project, `${name}.txt`), name);
  });

  test("answers the chooser that a click opened", async () => {
    await agent.open(
      `<input type=file id=f hidden multiple onchange="${SHOW}"><button onclick="f.click()">Attach</button>`,
    );
    expect(await agent.call("click", { target: "Attach" })).toContain("effect: dialog\ndialog: a file chooser is open");
    await agent.call("file_upload", { paths: ["one.txt", join(world.project, "two.txt")] });
    await agent.call("wait_for", { text: "Read one,two" });
  });

  test.for([
    ["its input", `<label>Attach <input type=file onchange="${SHOW}"></label>`, "Attach"],
    [
      "a button that makes its input",
      `<button onclick="const i = document.createElement('input'); i.type = 'file'; i.onchange = () => { const files = i.files; ${SHOW} }; i.click()">Attach</button>`,
      "Attach",
    ],
    ["the page's only input", `<input type=file hidden onchange="${SHOW}">`, undefined],
  ])("goes to %s", async ([, html, target]) => {
    await agent.open(html);
    expect(await agent.call("file_upload", { target, paths: ["one.txt"] })).toMatch(/gave "one.txt"[\s\S]*Read one/);
  });

  test("of two files to an input for one is refused", async () => {
    await agent.open("<input type=file id=f>");
    await agent.fails("bad_input", "file_upload", { paths: ["one.txt", "two.txt"] });
    expect(await agent.value("f.files.length")).toBe(0);
  });

  test("can be dropped, but only where the page takes it", async () => {
    await agent.open(`<p>Elsewhere</p><div ondragover="event.preventDefault()"
      ondrop="event.preventDefault(); const {files} = event.dataTransfer; this.after(event.dataTransfer.getData('text/plain')); ${SHOW}">Drop here</div>`);
    await agent.fails("not_actionable", "drop", { target: "Elsewhere", paths: ["one.txt"] });
    expect(await agent.call("drop", { target: "Drop here", paths: ["one.txt"] })).toContain("Read one");
    expect(await agent.call("drop", { target: "Drop here", data: { "text/plain": "Dropped words" } })).toContain(
      "Dropped words",
    );
  });
});

describe("a drag", () => {
  test("carries native drag data, to a target out of view", async () => {
    const page =
      await agent.open(`<div draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'card 7')">Card</div><div style="height: 2000px"></div>
      <div style="height: 80px" ondragover="event.preventDefault()" ondrop="this.after('Got ' + event.dataTransfer.getData('text/plain'))">Done</div>`);
    expect(await agent.call("drag", { startTarget: refOf(page, "Card"), endTarget: refOf(page, "Done") })).toContain(
      "Got card 7",
    );
  });

  test("moves in steps, for pages that follow the pointer", async () => {
    await agent.open(`<p id=a>Knob</p><p id=b style="margin-top: 300px">Slot</p><script>let moves = 0;
      a.onpointerdown = e => { e.preventDefault(); onpointermove = () => moves++ }; b.onpointerup = () => b.after('Steps ' + (moves >= 5))</script>`);
    expect(await agent.call("drag", { startTarget: "Knob", endTarget: "Slot" })).toContain("Steps true");
  });
});

describe("a screenshot", () => {
  async function shoot(input) {
    const [, path] = /screenshot: (\S+)/.exec(await agent.call("take_screenshot", input));
    return readFileSync(path);
  }

  /** The colour at a point of a picture, as the browser decodes it. */
  function colourAt(picture, x, y) {
    const url = site.route("/picture", (_, response) => response.end(picture));
    return agent.value(`fetch('${url}').then(r => r.blob()).then(b => createImageBitmap(b, ${x}, ${y}, 1, 1)).then(image => {
      const pen = new OffscreenCanvas(1, 1).getContext('2d'); pen.drawImage(image, 0, 0); return pen.getImageData(0, 0, 1, 1).data.slice(0, 3).join() })`);
  }

  test.skipIf(IN_OWN_BROWSER)("of a page 30,000 px high is a whole file, or inline within 2000 px", async () => {
    await agent.open(
      '<body style="margin: 0"><div style="height: 29900px; background: #f00"></div><div style="height: 100px; background: #00f"></div>',
    );
    const file = await shoot({ fullPage: true });
    expect(pngSize(file).height).toBe(30_000);
    expect(await colourAt(file, 10, 29_950)).toBe("0,0,255");
    const { content } = await agent.result("take_screenshot", { fullPage: true, inline: true });
    expect(pngSize(Buffer.from(content[1].data, "base64")).height).toBe(2000);
  });

  test.skipIf(IN_OWN_BROWSER)("of a page that is too high for the browser shows its start, and says so", async () => {
    await agent.open('<body style="margin: 0"><div style="height: 90000px"></div>');
    const text = await agent.call("take_screenshot", { fullPage: true, type: "jpeg" });
    expect(text).toMatch(/^note: it shows only the first \d+×3\d{4} px/m);
  });

  test("of an element in a cross-site frame of a background tab shows that element", async () => {
    const frame = site.crossPage(
      '<div role=img aria-label=Chart style="width: 120px; height: 60px; background: #0f0"></div>',
    );
    const tab = tabOf(await agent.open(`<div style="height: 2000px"></div><iframe src="${frame}"></iframe>`));
    const current = tabOf(await agent.call("tabs", { action: "new", url: site.page("Front") }));
    const picture = await shoot({ tab, target: "Chart", filename: "shots/chart.png" });
    expect(pngSize(picture)).toEqual({ width: 120, height: 60 });
    for (const [x, y] of [
      [2, 2],
      [117, 57],
    ])
      expect(await colourAt(picture, x, y)).toBe("0,255,0");
    expect(tabOf(await agent.call("snapshot"))).toBe(current);
  });

  test("takes its type from its filename, and a PDF is a PDF", async () => {
    await agent.open("<h1>Print me</h1>");
    expect((await shoot({ filename: "page.jpg" })).readUInt16BE(0)).toBe(0xffd8);
    const [, path] = /saved: (\S+)/.exec(await agent.call("pdf_save"));
    expect(readFileSync(path, "latin1").slice(0, 5)).toBe("%PDF-");
  });
});
