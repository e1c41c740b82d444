// Runs before each turn. What it prints is given to the model after the user's message.
import { existsSync, readFileSync } from "node:fs";

const REMINDER = "Keep to the Brief style: the answer first, in under 80 words.";
const NOTES = {
  opus: "Leave out any preamble.",
  haiku: "Finish one step before you start the next.",
};

const { transcript_path: transcript } = JSON.parse(readFileSync(0, "utf8"));

// A hook's input does not name the model. The stored session does, once the model has replied.
const stored = existsSync(transcript) ? readFileSync(transcript, "utf8") : "";
const model = stored.match(/"model":"claude-[^"]+"/g)?.at(-1) ?? process.env.ANTHROPIC_MODEL ?? "";
const family = Object.keys(NOTES).find((name) => model.includes(name));

console.log(family ? `${REMINDER} ${NOTES[family]}` : REMINDER);
