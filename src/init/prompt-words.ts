import type { Span } from "../core/rule.js";

/** Away from the line that it was said to be on, a shorter quotation could be anything's. */
const SHORTEST_MISPLACED = 12;

/** Finds words in a prompt, whatever became of their spacing, case, emphasis and quotation marks. Lines count from 0. */
export class PromptWords {
  private readonly text: string;
  private readonly starts: number[] = [0];

  constructor(prompt: string) {
    const lines = prompt.split("\n").map((line) => bare(line.replace(/^[\s>]+/, "")));
    for (const line of lines) this.starts.push((this.starts.at(-1) ?? 0) + line.length);
    this.text = lines.join("");
  }

  /** Where they start on that line. */
  on(line: number, words: string): Span | undefined {
    const [start, end] = this.spanOf(line);
    const wanted = bare(words);
    const at = wanted ? this.text.slice(start, end + wanted.length - 1).indexOf(wanted) : -1;
    return at < 0 ? undefined : [start + at, start + at + wanted.length];
  }

  /** On that line, or else wherever is nearest to it. */
  near(line: number, words: string): Span | undefined {
    const wanted = bare(words);
    const exact = this.on(line, words);
    if (exact || wanted.length < SHORTEST_MISPLACED) return exact;
    const [from] = this.spanOf(line);
    const [at] = [this.text.lastIndexOf(wanted, from), this.text.indexOf(wanted, from)]
      .filter((offset) => offset >= 0)
      .sort((a, b) => Math.abs(a - from) - Math.abs(b - from));
    return at === undefined ? undefined : [at, at + wanted.length];
  }

  spanOf(line: number): Span {
    return [this.starts[line] ?? 0, this.starts[line + 1] ?? 0];
  }

  linesOf([start, end]: Span): number[] {
    let [low, high] = [0, this.starts.length - 1];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((this.starts[middle] ?? 0) <= start) low = middle;
      else high = middle;
    }
    const lines: number[] = [];
    for (let line = low; (this.starts[line] ?? end) < end; line++)
      if (this.starts[line] !== this.starts[line + 1]) lines.push(line);
    return lines;
  }
}

function bare(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s*_`\\"'“”‘’]/g, "");
}
