const STYLE = `
  body { margin: 0; font: 16px/1.5 system-ui, sans-serif; color: #22301f; background: #f7f5ec }
  header { display: flex; gap: 2rem; justify-content: space-between; padding: 1rem 2rem; color: #fff; background: #2f5233 }
  nav a { margin-left: 1.25rem; color: inherit }
  main { max-width: 40rem; margin: 2rem auto; padding: .5rem 2rem 2rem; background: #fff; border-radius: 10px; box-shadow: 0 1px 4px #0002 }
  h1, h2, header b { font-family: Georgia, serif }
  label { display: block; margin: 1rem 0 .25rem; font-weight: 600 }
  input:not([type=checkbox]), select, textarea { box-sizing: border-box; width: 100%; padding: .5rem; font: inherit; border: 1px solid #9aa794; border-radius: 6px }
  button { margin: 1rem .5rem 0 0; padding: .5rem 1.25rem; font: inherit; color: #fff; background: #2f5233; border: 0; border-radius: 6px; cursor: pointer }
  table { width: 100%; border-collapse: collapse }
  th, td { padding: .35rem; text-align: left; border-bottom: 1px solid #e2e0d3 }
  [role=alert] { color: #a52a1a }
  #consent { position: fixed; inset: 0; display: grid; align-items: end; background: #0007 }
  #consent section { padding: 1rem 2rem 2rem; background: #fff }
`;

export function layout(title: string, main: string, after = ""): string {
  return `<!doctype html>
    <html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
    <title>${title}</title><link rel="icon" href="data:,"><style>${STYLE}</style>
    <header>
      <b>Fernhill Seed Library</b>
      <nav>
        <a href="/catalogue">Catalogue</a><a href="/featured">This month</a>
        <a href="/notice">Notice board</a><a href="/join">Membership</a>
      </nav>
    </header>
    <main><h1>${title}</h1>${main}</main>${after}`;
}
