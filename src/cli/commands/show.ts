import type { Command } from "commander";
import type { ShownTurn, ShowOptions, ShowResult } from "../../api/show.js";
import { formatCount } from "../../core/format.js";
import { picturesIn } from "../../core/transcript.js";
import { forTerminal } from "../../report/escape.js";
import { asOptions, wholeNumber, withFlags } from "../flags.js";
import { print, printJson, warn } from "../output.js";

export function addShow(program: Command): void {
  const command = program
    .command("show")
    .description("print exactly what one trial would send")
    .argument("<suite>", "a YAML, JSON or code file, or the name of a bundled suite")
    .option("--variant <name>", "the variant to show (default: the baseline's)")
    .option("--reminder <name>", "the reminder setting (default: the baseline's)")
    .option("--task <id>", "the task (default: the first)")
    .option("--repeat <n>", "matters only for a task with `rotate` (default: 1)", wholeNumber);
  withFlags(command, ["model", "family", "filter", "json"]).action(
    async (suite: string, flags: ShowOptions & { json?: boolean }) => {
      const { showTrial } = await import("../../api/show.js");
      const { openSuite } = await import("../../suite/load.js");
      const { warnings, ...trial } = showTrial(await openSuite(suite), asOptions(flags));
      warn(warnings);
      if (flags.json) printJson(trial);
      else print(forTerminal(describeTrial(trial)));
    },
  );
}

function describeTrial({ model, variant, reminder, task, repeat, tools, turns }: Omit<ShowResult, "warnings">): string {
  const parts = [`model ${model} · variant ${variant} · reminder ${reminder} · task ${task} · repeat ${repeat}`];
  if (tools) parts.push(block("tools", JSON.stringify(tools)));
  for (const [index, turn] of turns.entries()) {
    if (index === 0 || turn.system !== turns[index - 1]?.system) {
      parts.push(turn.system === undefined ? "── no system prompt ──" : block("system prompt", turn.system));
    }
    parts.push(...describeTurn(turn, model));
  }
  return parts.join("\n\n");
}

function describeTurn({ turn, kind, probe, model, messages, question }: ShownTurn, firstModel: string): string[] {
  const name = probe === undefined ? `turn ${turn}` : `probe "${probe}", on a fork after turn ${turn - 1}`;
  if (kind === "blocked") return [`── ${name} is blocked, and nothing is sent ──\n${question}`];
  const sent = messages.map((message) => {
    const remark =
      message.role === "system" && message.clear ? " (for this turn only)" : kind === "scripted" ? " (scripted)" : "";
    const pictures = picturesIn([message]).map(({ file }) => `── ${name} · picture ${file} ──\n`);
    return pictures.join("") + block(`${name} · ${message.role}${remark}`, message.content);
  });
  return kind === "live" ? [...sent, `── ${model === firstModel ? "the model" : model} replies ──`] : sent;
}

function block(title: string, text: string): string {
  return `── ${title} · ${formatCount(Buffer.byteLength(text))} B ──\n${text}`;
}
