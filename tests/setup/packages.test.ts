import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packagesAreCurrent } from "../../scripts/setup/packages.mjs";
import { ROOT } from "../support/world.ts";
import { useFolders } from "./support.ts";

const folder = useFolders();

test.each([
  ["at the locked version", { version: "1.0.0" }, "1.0.0", true],
  ["at another version", { version: "1.0.0" }, "0.9.0", false],
  ["missing", { version: "1.0.0" }, undefined, false],
  ["missing but optional", { version: "1.0.0", optional: true }, undefined, true],
])("the install is skipped only if current: a package %s", (_, locked, installed, current) => {
  const root = folder();
  writeFileSync(join(root, "package-lock.json"), JSON.stringify({ packages: { "": {}, "node_modules/a": locked } }));
  if (installed) {
    mkdirSync(join(root, "node_modules", "a"), { recursive: true });
    writeFileSync(join(root, "node_modules", "a", "package.json"), JSON.stringify({ version: installed }));
  }
  expect(packagesAreCurrent(root)).toBe(current);
});

test.each(["package-lock.json", "bench/package-lock.json", "tests/libraries/package-lock.json"])(
  "%s names no registry",
  (file) => {
    const { packages } = JSON.parse(readFileSync(join(ROOT, file), "utf8"));
    expect(Object.keys(packages).filter((path) => packages[path].resolved)).toEqual([]);
  },
);
