import { remembered } from "../../../../core/memo.js";
import { groupBy } from "../../../document.js";
import type {
  ConversationCount,
  MetricCounts,
  StoredConversation,
  StoredEvidence,
  TaskCounts,
  TextId,
} from "../../page-data.js";
import type { Arm, ArmFinder } from "../arms.js";
import { readable } from "./readable.js";

export interface Task {
  id: string;
  /** In order of repeat. */
  byArm: Map<Arm, StoredConversation[]>;
  /** The report's own counts by arm index, which include conversations that the page left out. */
  counts: (MetricCounts | undefined)[];
}

/** The conversations that the page holds. */
export interface Library {
  tasks: Task[];
  /** Those with at least one conversation. */
  arms: Arm[];
  seen: ConversationCount;
  leftOut: ConversationCount;
  text(id: TextId | undefined): string;
  list(id: TextId): string[];
  /** A tool's input or result, laid out to be read. */
  toolText(id: TextId): string;
  /** A data URL, where the page holds the picture. */
  picture(digest: string): string | undefined;
}

export function openLibrary(
  evidence: StoredEvidence,
  taskCounts: TaskCounts,
  pageArms: readonly Arm[],
  armOf: ArmFinder,
): Library {
  const arms = evidence.arms.map(armOf);
  const counts = new Map(taskCounts.tasks);
  const own = groupBy(evidence.conversations, ({ task }) => task);
  const ids = [...own.keys()].sort(new Intl.Collator("en", { numeric: true }).compare);
  const tasks = ids.map((id): Task => {
    const byArm = new Map<Arm, StoredConversation[]>();
    for (const conversation of own.get(id)?.sort((a, b) => a.repeat - b.repeat) ?? []) {
      const arm = arms[conversation.arm];
      if (arm) byArm.set(arm, [...(byArm.get(arm) ?? []), conversation]);
    }
    return { id, byArm, counts: counts.get(id)?.map((place) => taskCounts.counts[place ?? -1]) ?? [] };
  });
  const text = (id: TextId | undefined): string => (id === undefined ? "" : (evidence.texts[id] ?? ""));
  const lists = new Map<TextId, string[]>();
  const toolTexts = new Map<TextId, string>();
  return {
    tasks,
    arms: pageArms.filter((arm) => tasks.some(({ byArm }) => byArm.has(arm))),
    seen: evidence.seen,
    leftOut: evidence.leftOut,
    text,
    picture: (digest) => evidence.pictures?.[digest],
    list: (id) => remembered(lists, id, () => JSON.parse(text(id))),
    toolText: (id) => remembered(toolTexts, id, () => readable(text(id))),
  };
}
