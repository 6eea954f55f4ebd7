#!/usr/bin/env node
require("../dist/run-cli.cjs");
