import { run } from "./bundles.js";

run("cli");
