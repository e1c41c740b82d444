import { displayPath } from "../core/errors.js";
import { formatCount, plural } from "../core/format.js";
import type { ModelCache } from "../store/cache-upkeep.js";
import { tabulate } from "./document.js";
import { drawBlocks, forProse, joinParts, usable } from "./terminal-blocks.js";
import { paragraph, type TerminalOptions } from "./terminal-text.js";

interface Cache {
  directory: string;
  models: readonly ModelCache[];
  removed?: Omit<ModelCache, "model">;
}

export function renderCache({ directory, models, removed }: Cache, requested: TerminalOptions): string {
  const options = usable(requested);
  const table = tabulate(models, [
    { title: "model", isText: true, cell: ({ model }) => model },
    { title: "replies", cell: ({ replies }) => formatCount(replies) },
    { title: "size", cell: ({ bytes }) => roughSize(bytes) },
  ]);
  const total = (key: "replies" | "bytes"): number => models.reduce((sum, model) => sum + model[key], 0);
  const amount = ({ replies, bytes }: Omit<ModelCache, "model">): string =>
    `${plural(replies, "reply", "replies")} (${roughSize(bytes)})`;
  const holds = `${displayPath(directory)} holds ${amount({ replies: total("replies"), bytes: total("bytes") })}.`;
  return joinParts([
    drawBlocks(table, options),
    paragraph([{ text: removed ? `Removed ${amount(removed)}. ${holds}` : holds }], forProse(options)),
  ]);
}

function roughSize(bytes: number): string {
  return bytes < 2 ** 20 ? `${Math.ceil(bytes / 1024)} KB` : `${(bytes / 2 ** 20).toFixed(1)} MB`;
}
