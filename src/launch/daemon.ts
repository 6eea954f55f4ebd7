import { run } from "./bundles.js";

run("daemon");
