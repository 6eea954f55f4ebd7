// The disclosures and tabs that hide a field, and whether they are safe to open.
import { holds, isVisible, matches, parentOf, selfAndAncestors } from "../dom.js";
import { isDisabled } from "../kit.js";
import { inside, leadsAway, referenced, within } from "./looks.js";
import { CONTROL, type Field, labelsFor } from "./survey.js";

const CLOSED = `[role=tab]:not([aria-selected=true]), [aria-expanded=false]:not(${CONTROL}, [aria-haspopup]:not([aria-haspopup=false]))`;

/** Whether a panel around it has been folded to no height. */
function isFoldedAway(element: Element): boolean {
  for (const around of selfAndAncestors(element)) {
    const { position, overflowY, display } = getComputedStyle(around);
    if (position === "fixed" || matches(around, "body")) return false;
    const clips = /hidden|clip/.test(overflowY) && !/^(inline|contents)$/.test(display);
    if (around !== element && clips && around.clientHeight === 0) return true;
  }
  return false;
}

export function isInSight({ face, frame, members }: Field): boolean {
  const controls = members.length > 0 ? members : [face];
  const styled = controls.filter((control) => matches(control, "[type=checkbox], [type=radio], [type=file]"));
  const surfaces = [...(members.length > 0 ? members : [frame]), ...styled.flatMap(labelsFor)];
  return surfaces.some((surface) => isVisible(surface) && !isFoldedAway(surface));
}

function isSafe(opener: Element): boolean {
  return !leadsAway(opener) && !isDisabled(opener);
}

/** What a tab or a disclosure's button shows. */
function panelsOf(opener: Element): Element[] {
  const root = opener.getRootNode() as ParentNode;
  const anchor = /^#(.+)/.exec(opener.getAttribute("href") ?? "")?.[1];
  const selectors = [
    ...(opener.id ? [`[aria-labelledby~="${CSS.escape(opener.id)}"]`] : []),
    ...(anchor ? [`#${CSS.escape(anchor)}`] : []),
  ];
  const named = [
    ...referenced(opener, "aria-controls"),
    ...selectors.flatMap((one) => [...root.querySelectorAll(one)]),
  ];
  if (named.length > 0 || opener.hasAttribute("aria-controls")) return named;
  if (!matches(opener, "[role=tab]")) {
    const next = opener.nextElementSibling ?? opener.parentElement?.nextElementSibling;
    return next ? [next] : [];
  }
  const list = inside(opener, "[role=tablist]");
  const panels = within(parentOf(list ?? opener) ?? opener, "[role=tabpanel]");
  const tabs = list ? within(list, "[role=tab]") : [];
  return panels.length === tabs.length ? panels.slice(tabs.indexOf(opener), tabs.indexOf(opener) + 1) : [];
}

/** The outermost closed disclosure or tab around an element, if a click on it only shows what it holds. */
export function openerFor(hidden: Element): Element | undefined {
  const closed = within(document.documentElement, `${CLOSED}, details:not([open]) > summary`);
  return closed.find((opener) => {
    const panels = matches(opener, "summary") ? [opener.parentElement as Element] : panelsOf(opener);
    return panels.some((panel) => holds(panel, hidden)) && isVisible(opener) && isSafe(opener);
  });
}

/** Whether it spans a section that holds nothing else yet, as the header of an accordion does. */
function isHeader(opener: Element): boolean {
  const section = opener.parentElement;
  return section?.childElementCount === 1 && opener.clientWidth > Math.max(200, 0.9 * section.clientWidth);
}

/** Tabs and disclosures whose content the page makes only once they are open. */
export function unexplored(): Element[] {
  return within(document.documentElement, CLOSED).filter(
    (opener) =>
      isVisible(opener) &&
      isSafe(opener) &&
      !inside(opener, "nav, header, [role=navigation], [role=menubar], [role=toolbar], [role=tree]") &&
      (matches(opener, "[role=tab], [aria-controls]") || isHeader(opener)) &&
      (isHeader(opener) || panelsOf(opener).every((panel) => panel.childElementCount === 0)),
  );
}

/** What puts things back after a click on this opener. */
export function closerFor(opener: Element): Element {
  const list = inside(opener, "[role=tablist]");
  return (list && within(list, "[role=tab][aria-selected=true]")[0]) ?? opener;
}
