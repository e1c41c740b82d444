import type { BudgetSection } from "../../core/budget.js";
import { formatCount } from "../../core/format.js";
import type { HostTurn } from "../types.js";
import { type Capture, type CapturedTurn, STAND_IN_REPLY } from "./capture.js";
import { LONGEST_HOOK_TEXT } from "./hooks.js";

const MEMORY_HEADING =
  /^Contents of \.[/\\](.+?) \([^\n]*\):\n\n([\s\S]*?)(?=\n+Contents of \S[^\n]*:\n|\n*<\/system-reminder>)/gm;
const PREVIEW = /<persisted-output>[\s\S]*?<\/persisted-output>/g;

const bytesOf = (text: string): number => Buffer.byteLength(text);

/** What each turn added to the request beside its own message, by source. What has no other source is the host's. */
export function measureTurns(capture: Capture): HostTurn[] {
  const sizeOf = ({ text }: { text: string }): number => bytesOf(text.replace(PREVIEW, ""));
  return capture.turns.map((turn, index) => {
    const before = capture.turns[index - 1]?.last;
    const earlier = before ? sizeOf(before) + bytesOf(STAND_IN_REPLY) : 0;
    const hooks = turn.hooks.filter(({ name }) => /^(?:SessionStart|UserPrompt)/.test(name));
    const long = hooks.filter(({ text }) => text.length > LONGEST_HOOK_TEXT);
    const sections = [
      ...(before ? [] : standingSections(capture, turn)),
      ...hooks.map(({ name, text }): BudgetSection => ({ id: name, kind: "hook", bytes: bytesOf(text) })),
    ];
    const unsent = long.reduce((sum, { text }) => sum + bytesOf(text), 0);
    const known = sections.reduce((sum, { bytes }) => sum + bytes, 0) - unsent;
    const host = Math.max(0, sizeOf(turn.first) - earlier - bytesOf(turn.message) - known);
    return {
      sections: [{ id: "host", kind: "host", bytes: host }, ...sections],
      requestBytes: turn.first.bytes,
      toolSchemaBytes: turn.first.toolBytes,
      remarks: long.map(
        ({ name }) =>
          `The hook "${name}" prints over ${formatCount(LONGEST_HOOK_TEXT)} characters, so Claude Code sends only their start. All are counted.`,
      ),
    };
  });
}

/** Read from the request, since the host drops comments, follows imports and shortens long descriptions. */
function standingSections({ arrangement }: Capture, { first: { text } }: CapturedTurn): BudgetSection[] {
  const { prompt, deliver, bundle } = arrangement;
  const own = deliver === "claude-md" ? undefined : prompt;
  const sections: BudgetSection[] = own ? [{ id: "prompt", kind: "shared", bytes: bytesOf(own) }] : [];
  if (bundle?.style?.text) sections.push({ id: bundle.style.name, kind: "style", bytes: bytesOf(bundle.style.text) });
  for (const [, path = "", content = ""] of text.matchAll(MEMORY_HEADING))
    sections.push({ id: path.replaceAll("\\", "/"), kind: "memory", bytes: bytesOf(content) });
  for (const { kind, name } of bundle?.abilities ?? []) {
    // A second name from its front matter follows in brackets.
    const start = Math.max(text.indexOf(`\n- ${name}: `), text.indexOf(`\n- ${name} (`));
    if (start < 0) continue;
    const [listing = ""] = text.slice(start + 1).split(/\n(?:\n|- [\w:.-]+(?:: | \(|\n)|<\/system-reminder>)/, 1);
    sections.push({ id: name, kind, bytes: bytesOf(listing) });
  }
  return sections;
}
