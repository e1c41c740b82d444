import type { Rule } from "../core/rule.js";
import type { Task } from "../prompt/types.js";
import type { Source } from "./source.js";

/** A name without what a spreadsheet's corrections or another keyboard would change. */
export function looseName(name: string): string {
  return name.normalize("NFKC").trim().toLowerCase().replace(/\.$/, "");
}

/** A turn tagged `Identity` would slip past `when: identity` unseen, as long as some other turn has the tag right. */
export function nearTagWarner(rules: readonly Rule[]): (task: Task, source: Source) => void {
  const wanted = new Set(rules.flatMap(({ when, unless }) => [...when, ...unless]));
  const byLooseName = new Map([...wanted].map((tag) => [looseName(tag), tag]));
  const seen = new Set(wanted);
  return (task, source) => {
    if (wanted.size === 0) return;
    for (const tag of [task, ...task.turns, ...task.probes].flatMap(({ tags }) => tags)) {
      const meant = seen.has(tag) ? undefined : byLooseName.get(looseName(tag));
      seen.add(tag);
      if (meant) source.warn(`the tag "${tag}" is not the "${meant}" that a rule looks for. Spell them alike.`);
    }
  };
}
