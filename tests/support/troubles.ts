/** Makes every name under `.test` the world's own site. Unlike loopback, such a host is no development server. */
export const NAMED_HOSTS = 'browser: { args: ["--host-resolver-rules=MAP *.test 127.0.0.1"] }\n';

export function onHost(host, url) {
  return url.replace("127.0.0.1", host);
}

let paths = 0;

/** A route that gives each `[status, html, headers]` in turn, and the last for ever. "drop" ends the connection. */
export function answering(site, ...answers) {
  const path = `/answers-${++paths}`;
  const times = [];
  const url = site.route(path, (_, response) => {
    const answer = answers[Math.min(times.push(Date.now()), answers.length) - 1];
    if (answer === "drop") return response.socket.destroy();
    const [status, html = "<h1>Hello</h1>", headers = {}] = answer;
    response
      .writeHead(status, { "content-type": "text/html; charset=utf-8", ...headers })
      .end(`<!doctype html>${html}`);
  });
  return { url, path, times };
}

export const ARTICLE = `<p>${"Long ago, in a town by the sea, a press printed the news of the day. ".repeat(30)}</p>`;
export const SIGN_IN_FORM = `<h1>Sign in</h1><form method=post><input name=user aria-label=User>
  <input type=password name=password aria-label=Password><button>Sign in</button></form>`;

/** Markup shaped like a reCAPTCHA widget, whose frame comes from the test's own site. */
export function recaptcha(site, query = "size=normal") {
  const box = `<input type=checkbox aria-label=Tick onclick="fetch('/ticked', {method: 'POST'})">`;
  const frame = site.page(box, "/recaptcha/api2/anchor").replace("127.0.0.1", "localhost");
  return `<iframe title=reCAPTCHA src="${frame}?k=key&${query}"></iframe>`;
}
