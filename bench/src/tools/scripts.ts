// JavaScript that tools run in a page.

/** The lines of the page's text that have the phrase. It needs no knowledge of the page. */
export function linesWith(phrase: string): string {
  return `document.body.innerText.split("\\n").filter((line) => line.includes(${JSON.stringify(phrase)})).join("\\n")`;
}

/** What is in one of the widget form's popups, or under one that is closing. */
export const IN_POPUP: RegExp = /flatpickr|sl-(select|option)|choices|results/;

/** True once that element shows, and the widget form's popups have stopped moving. */
export function atRest(selector: string): string {
  const shows = `document.querySelector(${JSON.stringify(selector)})?.checkVisibility({ visibilityProperty: true })`;
  return `${shows} && [document, document.querySelector("sl-select").shadowRoot].every((root) => !root.getAnimations().length)`;
}

/** A statement that waits, a frame at a time. */
export function until(condition: string): string {
  return `for (const end = Date.now() + 10000; !(${condition}); await new Promise(requestAnimationFrame))
    if (Date.now() > end) throw new Error("the page did not come to rest");`;
}
