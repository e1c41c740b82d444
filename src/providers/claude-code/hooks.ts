import { isObject, tryJson } from "../../core/json.js";
import type { Bundle, Hook } from "../../workspace/types.js";
import { quoteSafely } from "../http/failure.js";
import { ProviderError } from "../types.js";
import type { HostEvent } from "./events.js";

/** Characters. Past this, the host saves a hook's text to a file and sends only its start. */
export const LONGEST_HOOK_TEXT = 10_000;

/** Before the model is asked. What these print is given to it, and they have nothing to say by failing. */
const OPENING_EVENTS = ["SessionStart", "UserPromptSubmit"];
/** With any other event, this exit code is how a hook tells the model no. */
const BLOCKING_CODE = 2;

export interface HookRun {
  /** The event that reports its end. */
  event: HostEvent;
  /** Such as `UserPromptSubmit: remind.mjs`. */
  name: string;
  /** The name, as a transcript gives it. */
  source: string;
  /** What it gave the model. */
  text: string;
}

/** Reads what a session's hooks did. A hook that failed, or a part that did not load, fails the turn. */
export class HookWatch {
  private readonly bundle?: Bundle;
  private readonly secrets: readonly string[];
  /** By the id of a hook that has started, since one may end in a later turn. */
  private readonly names = new Map<string | undefined, string>();

  constructor(bundle: Bundle | undefined, secrets: readonly string[]) {
    this.bundle = bundle;
    this.secrets = secrets;
  }

  readTurn(events: readonly HostEvent[]): HookRun[] {
    if (!this.bundle) return [];
    this.nameHooks(events.filter(({ subtype }) => subtype === "hook_started"));
    const runs = events.filter(({ subtype }) => subtype === "hook_response").map((event) => this.readRun(event));
    this.requireLoaded(this.bundle, events);
    return runs;
  }

  /** The host names only the event, but starts an event's hooks in the order declared. */
  private nameHooks(started: readonly HostEvent[]): void {
    for (const event of started) {
      const occasion = event.hook_name ?? "";
      const declared = (this.bundle?.hooks ?? []).filter((hook) => fits(hook, occasion));
      const alike = started.filter(({ hook_name }) => hook_name === occasion);
      const hook = alike.length % declared.length === 0 ? declared[alike.indexOf(event) % declared.length] : undefined;
      const when = occasion.replace(/:startup$/, "").replace(":", " ");
      this.names.set(event.hook_id, hook ? `${when}: ${hook.name}` : when);
    }
  }

  private readRun(event: HostEvent): HookRun {
    const { hook_name = "", outcome, exit_code: code, stdout = "", stderr = "" } = event;
    const name = this.names.get(event.hook_id) ?? hook_name;
    const isOpening = OPENING_EVENTS.includes(hook_name.split(":")[0] ?? "");
    const fail = (what: string): never => {
      throw new ProviderError("request", `The hook "${name}" ${what}`.trim());
    };
    if (outcome === "cancelled") fail("ran out of time.");
    const isBlocking = code === BLOCKING_CODE && !isOpening;
    if (outcome !== "success" && !isBlocking)
      fail(`failed${code ? ` with exit code ${code}` : ""}. ${quoteSafely(stderr || stdout, this.secrets)}`);
    const json = tryJson(stdout)?.value;
    const text = (isBlocking ? stderr : isObject(json) ? textIn(json) : isOpening ? stdout : "").trim();
    if (text === "" && isObject(json) && (json.additionalContext || json.additional_context))
      fail("prints text that Claude Code ignores. Put it in hookSpecificOutput.additionalContext.");
    const cut = text.length > LONGEST_HOOK_TEXT ? " (too long, so the model was sent only its start)" : "";
    return { event, name, source: `Hook ${name}${cut}`, text };
  }

  private requireLoaded({ kind, name, hooks }: Bundle, events: readonly HostEvent[]): void {
    const init = events.find(({ subtype }) => subtype === "init");
    const isDue = hooks.some(({ event, isCertain }) => event === "UserPromptSubmit" && isCertain);
    const server = init?.mcp_servers?.find(({ status }) => status === "failed");
    const invalid = events
      .flatMap(({ response }) => response?.response?.errors ?? [])
      .filter(({ file }) => /project[/\\]\.claude[/\\]settings\.json$/.test(file ?? ""));
    const cause = [
      invalid.map(({ path, message }) => `In .claude/settings.json, ${path}: ${message}.`).join(" "),
      init?.plugin_errors?.map(({ message }) => message).join(" "),
      kind === "plugin" && init?.plugins?.every((plugin) => plugin.name !== name) && "Try: claude plugin validate",
      server && `Its MCP server "${server.name}" did not start.`,
      isDue &&
        !events.some(({ hook_name }) => hook_name === "UserPromptSubmit") &&
        "Its UserPromptSubmit hook never ran. A setting may be invalid, or your organisation may have turned hooks off.",
    ].find(Boolean);
    if (cause)
      throw new ProviderError(
        "setup",
        `Claude Code did not load the ${kind} "${name}". ${quoteSafely(cause, this.secrets)}`,
      );
  }
}

function fits({ event, matcher }: Hook, occasion: string): boolean {
  const [name, subject] = occasion.split(/:(.*)/s);
  if (name !== event) return false;
  if (subject === undefined || !matcher || matcher === "*") return true;
  try {
    return new RegExp(`^(?:${matcher})$`).test(subject);
  } catch {
    return false;
  }
}

function textIn({ hookSpecificOutput, decision, reason }: Record<string, unknown>): string {
  const own = isObject(hookSpecificOutput) ? hookSpecificOutput : {};
  return [
    own.additionalContext,
    own.permissionDecision === "deny" && own.permissionDecisionReason,
    decision === "block" && reason,
  ]
    .filter((text) => typeof text === "string")
    .join("\n");
}
