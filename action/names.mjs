import { createHash } from "node:crypto";
import { join } from "node:path";
import { input, inputLines, setOutput } from "./runner.mjs";

// Two suites, or two models of a matrix, must not share a comment, so the digest covers what the slug drops.
const parts = input("NAME") ? [input("NAME")] : [input("SUITE"), input("WORKING_DIRECTORY"), ...inputLines("MODELS")];
const slug = (parts[0].match(/[a-z\d]+/gi) ?? []).join("-").slice(0, 60);
const digest = createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 8);
const name = ["promptstat", slug, digest].filter(Boolean).join("-");

setOutput("name", name);
setOutput("cache", join(process.env.RUNNER_TEMP, name, "cache"));
setOutput("report", join(process.env.RUNNER_TEMP, name, "report"));
