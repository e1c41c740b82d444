import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { InputError, loadPromptFile, loadSuite } from "promptstat";
import { expect, test } from "vitest";
import { parseJson } from "../../src/suite/json-document.js";
import { makeProject } from "../support/project.js";

const check = (property, numRuns = 200) => fc.assert(property, { seed: 7, numRuns });
const madeOf = (...pieces) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 14, size: "max" }).map((all) => all.join(""));

function unlessRefused(read) {
  try {
    return read();
  } catch (error) {
    expect(error).toBeInstanceOf(InputError);
    expect(error.problems.every(({ place }) => place?.file)).toBe(true);
    return undefined;
  }
}

test("each place in a JSON document is where its key or item was written", () => {
  function* entriesOf(value, path = []) {
    if (typeof value !== "object" || value === null) return;
    for (const [key, item] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      yield [[...path, key], JSON.stringify(typeof key === "string" ? key : item)];
      yield* entriesOf(item, [...path, key]);
    }
  }
  check(
    fc.property(fc.jsonValue({ maxDepth: 4, depthSize: "large" }), fc.constantFrom(0, 2, "\t"), (value, indent) => {
      const text = JSON.stringify(value, null, indent);
      const document = parseJson(text, "f");
      for (const [path, written] of entriesOf(value)) {
        const { line, column } = document.place(path);
        const start = /^[[{]/.test(written) ? written[0] : written;
        expect(text.split("\n")[line - 1].slice(column - 1, column - 1 + start.length)).toBe(start);
      }
    }),
  );
});

test("damaged JSON is read as JSON.parse reads it, or refused at a place within it", () => {
  const text = madeOf("{", "}", "[", "]", ",", ":", '"a"', '"a":', '"', "\\", "\n", " ", "1", "null", "x");
  check(
    fc.property(text, (json) => {
      try {
        expect(parseJson(json, "f").data).toEqual(JSON.parse(json));
      } catch (error) {
        const { line, column } = error.problems[0].place;
        expect(column).toBeLessThanOrEqual(json.split("\n")[line - 1].length + 1);
      }
    }),
    2000,
  );
});

test("whatever a CSV writer saves is read back", () => {
  const { path, write } = makeProject();
  const prompt = madeOf("a", "é", "日", " ", ",", ";", "\t", "|", '"', "\n", "#", "prompt", "id").filter((text) =>
    /\S/.test(text),
  );
  const settings = fc.record({
    delimiter: fc.constantFrom(",", ";", "\t"),
    record_delimiter: fc.constantFrom("\n", "\r\n"),
    quoted: fc.boolean(),
    bom: fc.boolean(),
  });
  const columns = fc.shuffledSubarray(["id", "prompt", "tags"], { minLength: 3 });
  check(
    fc.property(fc.array(prompt, { minLength: 1 }), settings, columns, (prompts, options, columns) => {
      const rows = prompts.map((prompt, index) => ({ id: `t${index}`, prompt, tags: "a b" }));
      write("t.csv", stringify(rows, { ...options, columns, header: true, quoted_match: "\n" }));
      expect(loadSuite({ tasks: path("t.csv") }).tasks.map(({ turns }) => turns[0].user)).toEqual(prompts);
    }),
  );
});

test("a damaged table is refused, or loses none of its words", () => {
  const { path, write } = makeProject();
  check(
    fc.property(madeOf("w", "w", ",", '"', '""', "\n", "\r", " ", "\t"), (body) => {
      write("t.csv", `prompt,tags\n${body}`);
      const turns = unlessRefused(() => loadSuite({ tasks: path("t.csv") }))?.tasks.flatMap((task) => task.turns);
      if (turns)
        expect(
          turns
            .map(({ user, tags }) => user + tags)
            .join()
            .split("w"),
        ).toHaveLength(body.split("w").length);
    }),
    500,
  );
});

test("a suite of any shape loads or is refused, and never crashes", () => {
  const keys = `models variants reminders rules tasks defaults gate budget baseline judge texts prices id check text file
    prompt turns user tags max phrases state date probes at history notes host sections floors metrics __proto__`;
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(null, true, 0, -1, 1.5, "", "a", "words", "forbid", "local", "a\0", "."),
      fc.array(tie("value"), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom(...keys.split(/\s+/)), tie("value"), { maxKeys: 3 }),
    ),
  }));
  const suite = fc.dictionary(fc.constantFrom(...keys.split(" ").slice(0, 12)), value, { maxKeys: 3 });
  check(
    fc.property(suite, (written) => void unlessRefused(() => loadSuite(written))),
    1500,
  );
});

test("front matter takes only a fenced block off the top of a prompt", () => {
  const { path, write } = makeProject();
  check(
    fc.property(madeOf("---\n", "---", "...\n", "\n", " ", "name: a\n", "Note: b\n", "words\n", "# c\n"), (saved) => {
      write("p.md", saved);
      const { frontMatter, text } = loadPromptFile(path("p.md"));
      if (frontMatter !== undefined) expect(frontMatter).toMatch(/^---[\s\S]*\n(---|\.\.\.)$/);
      expect(
        saved
          .trim()
          .replace(frontMatter ?? "", "")
          .trim(),
      ).toBe(text);
    }),
    500,
  );
});

test("an import replaces its own mention and nothing else", () => {
  const { path, write } = makeProject({ "a.md": "IMPORTED" });
  check(
    fc.property(
      madeOf("@a.md", " @a.md ", "@CLAUDE.md", "@", "`", "```\n", "\n", "    ", "- ", "(", ".", "\\", "x"),
      (saved) => {
        write("CLAUDE.md", saved);
        expect(loadPromptFile(path("CLAUDE.md")).text.replaceAll("IMPORTED", "@a.md")).toBe(saved.trim());
      },
    ),
    500,
  );
});
