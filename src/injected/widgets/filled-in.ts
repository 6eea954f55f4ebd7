import { allRoots, isPassword } from "../kit.js";

/** Whether a password is filled in, even in a hidden field; and with `withText`, all else that a script could read. */
export function filledIn(withText: boolean): { password: boolean; text: string } {
  const roots = allRoots();
  const fields = roots.flatMap((root) => [...root.querySelectorAll<HTMLInputElement>("input, textarea")]);
  const password = fields.some((field) => field.value !== "" && isPassword(field));
  if (password || !withText) return { password, text: "" };
  const markup = roots.map((root) => ("innerHTML" in root ? root.innerHTML : root.documentElement?.outerHTML));
  return {
    password,
    text: [location.href, document.referrer, ...fields.map(({ value }) => value), ...markup].join("\n"),
  };
}
