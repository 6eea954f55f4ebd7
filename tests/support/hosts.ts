/** Lets the browser reach the test's site under any name that ends in `.test`. */
export const ANY_TEST_HOST = `browser: { args: ["--host-resolver-rules=MAP *.test 127.0.0.1"] }\n`;

let paths = 0;

/** Pages of the site under made-up host names. */
export function hostsOf(site) {
  const at = (host, url) => url.replace("127.0.0.1", host);
  const served = (host, path, url) => ({ url: at(host, url), path, hits: () => site.received(path) });
  const route = (host, handler, path = `/route-${++paths}`) => served(host, path, site.route(path, handler));
  return {
    route,
    page: (host, html = "<h1>Arrived</h1>", path = `/at-${++paths}`) => served(host, path, site.page(html, path)),
    redirect: (host, location) => route(host, (_, response) => response.writeHead(302, { location }).end()),
    script: (host, source) =>
      route(host, (_, response) => response.writeHead(200, { "content-type": "text/javascript" }).end(source)),
  };
}
