import type { Model } from "../../core/model.js";
import { longestSide } from "../../core/picture.js";
import { picturesIn } from "../../core/transcript.js";
import type { ChatRequest } from "../types.js";

const MOST_PIXELS_A_SIDE = 8000;

type Feature = "systemMessages" | "effort" | "regionalPrices";

/** The first version of each line that has a feature. Other lines, and other makers' models, are left to the server. */
const SINCE: Readonly<Record<string, Record<Feature, number>>> = {
  opus: { systemMessages: 4.8, effort: 4.5, regionalPrices: 4.5 },
  sonnet: { systemMessages: 5.5, effort: 4.6, regionalPrices: 4.5 },
  haiku: { systemMessages: 5.5, effort: 5.5, regionalPrices: 4.5 },
};

/** Anthropic's own name for a model, from a cloud's: `us.anthropic.claude-…-v1:0`, or `claude-…@20251001`. */
export function claudeName(name: string): string {
  return name.replace(/^(.*[./])?anthropic\.(claude-.+?)(-v\d+)?(:\d+)?$/, "$2").replace(/(?<=^claude-.+)@/, "-");
}

export function lacks(written: string, feature: Feature): boolean {
  const name = claudeName(written);
  if (name.startsWith("claude-3")) return true;
  const [, line = "", major, minor = 0] = /^claude-(opus|sonnet|haiku)-(\d+)(?:-(\d)\b)?/.exec(name) ?? [];
  return Number(`${major}.${minor}`) < (SINCE[line]?.[feature] ?? 0);
}

/** What the API would refuse, found before any call. */
export function anthropicObjection(model: Model, request: ChatRequest): string | undefined {
  if (model.config) return `${model.label} takes no config, which is for openai: and promptfoo: models. Remove it.`;
  if (model.temperature !== undefined && claudeName(model.name).startsWith("claude-")) {
    return `${model.label} takes no temperature. Remove it, and use repeats to measure how replies vary.`;
  }
  if (model.effort && lacks(model.name, "effort")) {
    return `${model.label} has no effort setting. Remove it, or use a later model such as claude-haiku-5-5.`;
  }
  if (request.messages.some(({ role }) => role === "system") && lacks(model.name, "systemMessages")) {
    const wayOut = "Give the reminder place: after, or use a later model such as claude-haiku-5-5.";
    return `${model.label} takes no system message in the middle of a conversation (place: system). ${wayOut}`;
  }
  if (request.messages.some(({ role, content }) => role === "user" && !/\S/.test(content))) {
    return `${model.label} refuses a blank message. Give the turn some text.`;
  }
  const long = picturesIn(request.messages).find((picture) => (longestSide(picture) ?? 0) > MOST_PIXELS_A_SIDE);
  return (
    long &&
    `${model.label} takes no picture over ${MOST_PIXELS_A_SIDE} pixels a side. Crop ${long.file}, or scale it down.`
  );
}
