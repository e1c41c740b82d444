import type { Command } from "commander";
import type { MergeOptions } from "../../api/merge.js";
import { withFlags } from "../flags.js";

export function addMerge(program: Command): void {
  const command = program
    .command("merge")
    .description("join the shards of one run into the report that one machine would have written")
    .argument("<shard...>", "the report folder of each shard");
  withFlags(command, ["baseline", "strict", "out", "json"]).action(
    async (folders: string[], flags: MergeOptions & { json?: boolean }) => {
      const { mergeShards } = await import("../../api/merge.js");
      const { present, reportFile } = await import("../present.js");
      const result = await mergeShards(folders, flags);
      present(result, flags.json && reportFile(result, "report.json"));
    },
  );
}
