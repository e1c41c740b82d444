import type { Budget, BudgetSection } from "../core/budget.js";
import { remembered } from "../core/memo.js";
import { type ArmId, armKey, type Transcript, type Turn } from "../core/transcript.js";
import { estimateTokens, measureSetup, statusOfSize } from "../prompt/budget.js";
import { ANY_MODEL } from "../suite/models.js";
import type { Suite } from "../suite/types.js";
import { armsOf, baselineOf } from "./arms.js";

interface Seen {
  id: ArmId;
  system: number;
  added: number;
  perTurn: number;
  perTask: number;
  /** Logs often leave the system prompt out, and then its size is unknown, not zero. */
  isKnown: boolean;
}

/** The arms of recorded conversations, in the order met, and their bytes as far as the recordings show them. */
export class RecordedArms {
  private readonly seen = new Map<string, Seen>();

  get ids(): ArmId[] {
    return [...this.seen.values()].map(({ id }) => id);
  }

  add({ model, variant, reminder, system, turns }: Transcript, isOwn: boolean): void {
    const id = { model, variant, reminder };
    const seen = remembered(this.seen, armKey(id), () => ({
      id,
      system: 0,
      added: 0,
      perTurn: 0,
      perTask: 0,
      isKnown: false,
    }));
    const added = turns.filter(({ probe, messages }) => probe === undefined && messages.length > 0).map(addedBytes);
    const first = { system: Buffer.byteLength(system ?? ""), added: added[0] ?? 0 };
    if (first.system + first.added > seen.system + seen.added) Object.assign(seen, first);
    seen.perTurn = added.reduce((most, bytes) => Math.max(most, bytes), seen.perTurn);
    seen.perTask = Math.max(
      seen.perTask,
      added.reduce((sum, bytes) => sum + bytes, 0),
    );
    seen.isKnown ||= isOwn || system !== undefined;
  }

  /** @internal A suite written for `run` names a baseline among its own arms, which someone's logs need not hold. */
  baseline({ baseline, variants, reminders }: Suite): Omit<ArmId, "model"> {
    const { ids } = this;
    const named = (kind: "variant" | "reminder", declared: ReadonlyMap<string, unknown>): string | undefined => {
      const name = baseline[kind];
      return name !== undefined && declared.has(name) && !ids.some((id) => id[kind] === name) ? undefined : name;
    };
    return baselineOf(
      { variant: named("variant", variants), reminder: named("reminder", reminders) },
      this.seen.values(),
    );
  }

  entries(suite: Suite): { id: ArmId; modelId?: string; budget?: Budget }[] {
    return [...this.seen.values()].map((seen) => {
      const model = suite.models.find(({ label }) => label === seen.id.model);
      const declared = armsOf({ ...suite, models: [{ ...(model ?? ANY_MODEL), label: seen.id.model }] }).find(
        ({ id }) => armKey(id) === armKey(seen.id),
      );
      const planned = declared && measureSetup(declared.setup, suite.tasks, suite.budget);
      // The suite knows the sections, but only a recording shows what was really sent.
      const budget = planned?.firstRequestBytes === seen.system + seen.added ? planned : budgetOf(seen, suite);
      return { id: seen.id, modelId: model?.id, budget: seen.isKnown ? budget : undefined };
    });
  }
}

function addedBytes({ messages, typed }: Turn): number {
  const sent = messages.filter(({ role }) => role === "user" || role === "system");
  return Math.max(0, sent.reduce((sum, { content }) => sum + Buffer.byteLength(content), 0) - Buffer.byteLength(typed));
}

function budgetOf({ system, added, perTurn, perTask }: Seen, { budget }: Suite): Budget {
  const sections: BudgetSection[] = [
    { id: "prompt", kind: "shared", bytes: system },
    { id: "reminder", kind: "reminder", bytes: added },
  ];
  return {
    firstRequestBytes: system + added,
    sections: sections.filter(({ bytes }) => bytes > 0),
    status: statusOfSize(system + added, budget),
    toolSchemaBytes: 0,
    reminderBytesPerTurn: perTurn,
    reminderBytesLongestTask: perTask,
    tokens: estimateTokens(system + added),
    remarks: [],
  };
}
