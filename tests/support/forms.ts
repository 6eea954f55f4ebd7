let forms = 0;

/** A page with a form that posts to a path of its own. `answer(fields, response)` may replace the thanks. */
export function formOn(site, fields, { answer, attributes = "", after = "" } = {}) {
  const path = `/form-${++forms}`;
  const parse = ({ body }) => Object.fromEntries(new URLSearchParams(body));
  site.route(`${path}/sent`, (request, response) => {
    const thank = () =>
      response
        .writeHead(200, { "content-type": "text/html; charset=utf-8" })
        .end(`<title>Done</title><h1>Thanks, ${parse(request).name ?? "friend"}</h1>`);
    return answer ? answer(parse(request), response, thank) : thank();
  });
  const form = `<form method=post action="${path}/sent" ${attributes}>${fields}<button>Save</button></form>`;
  return {
    url: site.page(`<title>Form</title>${form}${after}`, path),
    action: `${path}/sent`,
    /** The fields of each submission that reached the server. */
    sent: () => site.received(`${path}/sent`).map(parse),
  };
}

export const NAME_AND_EMAIL = `<label>Name <input name=name required></label><label>Email <input name=email type=email></label>`;

export const goto = (value) => ({ do: "goto", value });
export const fill = (target, value) => ({ do: "fill", target, value });
export const click = (target) => ({ do: "click", target });
