// A page's own `title` is what its agent last saw. The dashboard also shows pages that no agent looks at.
import { ignore } from "../../core/deadline.js";
import type { Page } from "../../page/page.js";

const FRESH_MS = 1000;

const known = new WeakMap<Page, { url: string; title: string | undefined; staleAt: number }>();

/** The title as last learnt, without waiting. The browser's own process answers, so the page is not disturbed. */
export function currentTitle(page: Page): string {
  const { url } = page;
  const last = known.get(page);
  const entry = last?.url === url ? last : { url, title: undefined, staleAt: 0 };
  known.set(page, entry);
  if (performance.now() >= entry.staleAt) {
    entry.staleAt = Number.POSITIVE_INFINITY;
    void page.session
      .send("Page.getNavigationHistory")
      .then(({ entries, currentIndex }) => {
        entry.title = entries[currentIndex]?.title;
      }, ignore)
      .then(() => {
        entry.staleAt = performance.now() + FRESH_MS;
      });
  }
  return entry.title ?? page.title;
}
