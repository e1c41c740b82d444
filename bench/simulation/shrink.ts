/** A prompt with idle, needed and twin sections, and an imagined model that `ablate --shrink` is really run against. */
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { seedFrom } from "../../src/core/hash.js";
import { type AblateOptions, ablateVariant } from "../../src/index.js";

export interface ShrinkWorld {
  idle: number;
  needed: number;
  /** Pairs of sections of which either does the job. */
  twins: number;
  tasks: number;
  repeats: number;
  /** A rule's pass rate once its section has gone. With it, 0.9. */
  without: number;
}

const chance = (...parts: unknown[]) => seedFrom(JSON.stringify(parts)) / 2 ** 31;

export async function runShrink(world: ShrinkWorld, seed: number, options: AblateOptions = {}) {
  const named = (kind: string, count: number) => Array.from({ length: count }, (_, index) => `${kind}${index}`);
  const jobs = [
    ...named("idle", world.idle).map((id) => ({ sections: [id], isNeeded: false })),
    ...named("needed", world.needed).map((id) => ({ sections: [id], isNeeded: true })),
    ...named("twin", world.twins).map((id) => ({ sections: [`${id}a`, `${id}b`], isNeeded: true })),
  ];
  const ids = jobs.flatMap(({ sections }) => sections).sort((a, b) => chance(seed, a) - chance(seed, b));
  const textOf = (id: string) =>
    `## ${id}\n\n${"Some words. ".repeat(3 + Math.floor(30 * chance(seed, id, "size")))}`.trim();
  const has = (prompt: string, sections: string[]) => sections.some((id) => prompt.includes(`## ${id}\n`));
  let calls = 0;
  const provider = () => ({
    server: "imagined",
    async complete({ system = "", messages }, context) {
      calls++;
      const broken = jobs.flatMap(({ sections, isNeeded }) => {
        // Some tasks are harder than others, whatever the prompt.
        const hardness = 2 * chance(seed, sections, messages[0].content);
        const failure = isNeeded && !has(system, sections) ? 1 - world.without + 0.1 * (hardness - 1) : 0.1 * hardness;
        return chance(seed, sections, system, context.seed) < failure ? sections.map((id) => `broke${id}`) : [];
      });
      return { text: ["Reply", ...broken].join(" "), stop: "end" as const };
    },
  });
  const folder = mkdtempSync(join(tmpdir(), "promptstat-shrink-"));
  try {
    const suite = {
      models: ["openai:imagined"],
      variants: { whole: { text: ids.map(textOf).join("\n\n") } },
      rules: ids.map((id) => ({ id, section: id, check: "forbid" as const, phrases: [`broke${id}`] })),
      tasks: named("Question ", world.tasks),
      repeats: world.repeats,
    };
    const to = join(folder, "shorter.md");
    const result = await ablateVariant(suite, {
      shrink: true,
      provider,
      cacheDir: folder,
      write: false,
      to,
      ...options,
    });
    const prompt = result.promptFile ? readFileSync(result.promptFile, "utf8") : suite.variants.whole.text;
    const bytes = (some: string[]) => some.reduce((sum, id) => sum + textOf(id).length, 0);
    // Of two twins, the longer is as good as idle.
    const idleBytes =
      bytes(ids) -
      jobs.reduce((sum, job) => sum + (job.isNeeded ? Math.min(...job.sections.map((id) => bytes([id]))) : 0), 0);
    return {
      result,
      idleRemoved: bytes(ids.filter((id) => !has(prompt, [id]))) / idleBytes,
      lostNeeded: jobs.some(({ sections, isNeeded }) => isNeeded && !has(prompt, sections)),
      callsOverAblation: calls / ((ids.length + 1) * world.tasks * world.repeats),
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
