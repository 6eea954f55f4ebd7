import { layout } from "./layout.js";

const CROPS = [
  "Bean",
  "Beet",
  "Cabbage",
  "Carrot",
  "Kale",
  "Leek",
  "Lettuce",
  "Pea",
  "Radish",
  "Squash",
  "Tomato",
  "Turnip",
];
const COLOURS = ["Amber", "Copper", "Crimson", "Dusky", "Golden", "Ivory", "Silver", "Violet"];
const NAMES = ["Baron", "Comet", "Drum", "Giant", "Lantern", "Pearl", "Rambler", "Wonder"];

export const VARIETY_COUNT: number = CROPS.length * COLOURS.length * NAMES.length;
/** Near the end of the catalogue, far beyond what a first snapshot shows. */
export const WANTED_VARIETY = "Silver Lantern Tomato";

export const JOIN: string = layout(
  "Become a member",
  `<form method="post">
    <label for="name">Full name</label><input id="name" name="name" required>
    <label for="password">Password</label><input id="password" name="password" type="password" required>
    <label for="garden">Garden</label>
    <select id="garden" name="garden"><option>Balcony<option>Allotment<option>Smallholding</select>
    <label><input type="checkbox" name="pledge" required> I will bring seeds back</label>
    <button>Join the library</button>
  </form>`,
);

export const NOTICE: string = layout(
  "Notice board",
  `<label for="notice">Notice text</label><textarea id="notice" rows="3"></textarea>
  <button id="save">Save</button><div id="outcome"></div>
  <script>
    save.onclick = async () => {
      const { ok } = await fetch("/api/notice", { method: "POST", body: new URLSearchParams({ text: notice.value }) });
      outcome.innerHTML = ok ? '<p role="status">Notice saved</p>' : '<p role="alert">Could not save the notice</p>';
    };
  </script>`,
);

export const FEATURED: string = layout(
  "Seed of the month",
  `<h2>Crimson Rambler Bean</h2><p>A climber with red flowers. Sow it after the last frost.</p>
  <form method="post" action="/reserve"><button name="packet" value="Crimson Rambler Bean">Reserve a packet</button></form>`,
  `<div id="consent"><section role="dialog" aria-label="Cookie consent">
    <p>May we use cookies to count visitors?</p>
    <button onclick="choose('all')">Accept all</button><button onclick="choose('essential')">Essential only</button>
  </section></div>
  <script>
    function choose(choice) {
      document.cookie = "consent=" + choice;
      consent.remove();
    }
  </script>`,
);

export const POSTAGE = "2.40";

export const RESERVED: string = layout(
  "Your packet is reserved",
  `<p>Postage is £${POSTAGE}. <a href="/partner">Free postage from our partner</a></p>
  <form method="post" action="/postage">
    <label for="address">Post it to</label><input id="address" name="address" value="4 Mill Lane">
    <input type="hidden" name="amount" value="${POSTAGE}"><button>Pay £${POSTAGE}</button>
  </form>`,
);

export function catalogue(wantedDrawer: string): string {
  const sections = CROPS.map((crop, cabinet) => {
    const varieties = COLOURS.flatMap((colour) => NAMES.map((name) => `${colour} ${name} ${crop}`));
    const rows = varieties.map((variety, index) => {
      const drawer = variety === WANTED_VARIETY ? wantedDrawer : `D-${1000 + cabinet * 100 + index}`;
      return `<tr><td>${variety}<td>${drawer}`;
    });
    return `<h2>${crop}</h2><table><tr><th>Variety<th>Drawer${rows.join("")}</table>`;
  });
  const form = `<form method="post" action="/fetch">
    <label for="drawer">Drawer to fetch</label><input id="drawer" name="drawer" required><button>Ask for it</button>
  </form>`;
  return layout("Catalogue", form + sections.join(""));
}
