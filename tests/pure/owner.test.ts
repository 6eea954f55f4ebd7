import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { OwnerKey, penaltyMs } from "../../src/owner/key.ts";
import { DesktopNotices, notifierFor } from "../../src/owner/notify.ts";
import { Home } from "../../src/store/home.ts";
import { holds, pageText } from "../support/property.ts";

test("a notification's text is only ever an argument or a variable, and never markup", () => {
  const fixedPart = (platform, body) =>
    notifierFor(platform, "title", body).args.slice(0, platform === "win32" ? 9 : -1);
  holds(fc.tuple(pageText, fc.constantFrom("<a href='x'>", '" & do shell script "x', "$(x)")), (parts) => {
    const body = parts.join("");
    for (const platform of ["linux", "darwin", "win32"])
      expect(fixedPart(platform, body)).toEqual(fixedPart(platform, ""));
    expect(notifierFor("linux", "title", body).args.at(-1)).not.toMatch(/[<>]/);
    expect(notifierFor("win32", "title", body).env.TABWARDEN_BODY).toBe(body);
  });
});

test("a flood of requests makes five notifications, and then one for the rest", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const shown = [];
  const notices = new DesktopNotices((_, body) => shown.push(body));
  for (let id = 1; id <= 50; id++) notices.announce({ id: `r${id}`, summary: "wants" });
  expect(shown).toHaveLength(5);
  vi.advanceTimersByTime(30_000);
  expect(shown.slice(5)).toEqual([expect.stringContaining("45 more notices")]);
  notices.announce({ id: "r51", summary: "wants" });
  expect(shown).toHaveLength(7);
});

test("wrong keys take turns, and each costs more than the last", async () => {
  const folder = mkdtempSync(join(tmpdir(), "tw-key-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const key = new OwnerKey(new Home(folder));
  await key.set("right");
  const start = performance.now();
  expect(await Promise.all(["a", "b", "right"].map((guess) => key.matches(guess)))).toEqual([false, false, true]);
  expect(performance.now() - start).toBeGreaterThan(700);
  expect([1, 2, 3, 1000].map(penaltyMs)).toEqual([250, 500, 1000, 8000]);
});
