import fc from "fast-check";
import { checkReply } from "promptstat";
import { describe, expect, it } from "vitest";

const count = async (check, text, options = {}) => (await checkReply(text, { check, max: 1e6, ...options })).value;

describe("words", () => {
  it.each([
    ["A state-of-the-art parser isn't slow.", 5],
    ["It costs $1,000.50, e.g. in the U.S.", 7],
    ["See https://example.com/a?b=1,2;c now", 3],
    ["one—two--three...four,five", 5],
    ["a - b & c → d", 4],
    ["1. one\n2. two\n- [x] three", 3],
    ["443. That is the port.", 5],
    ["Hi 👋🏽 there", 2],
    ["cafe\u0301 au lait", 3],
    ["one\r\ntwo\u00a0three", 3],
    ["我喜欢学习中文。", 4],
    ["用Python写", 3],
    ["저는 학생입니다.", 2],
    ["ฉันชอบกินข้าว", 4],
    ["यह एक किताब है।", 4],
  ])("%j has %i", async (text, expected) => {
    expect(await count("words", text)).toBe(expected);
  });

  it.each([
    ["Chinese", "解析器把域名转换成地址并且缓存每一个答案".repeat(10)],
    ["Japanese", "きょうはいいてんきなのでさんぽにいきます".repeat(10)],
    ["Thai", "ตัวแก้ชื่อจะแปลงชื่อ".repeat(10)],
  ])("200 characters of %s without a space are over 20 words", async (_, text) => {
    expect(text).toHaveLength(200);
    expect((await checkReply(text, { check: "words", max: 20 })).outcome).toBe("fail");
  });

  it("counts a long run without spaces as it counts its parts", async () => {
    expect(await count("words", "我喜欢学习中文".repeat(300))).toBe(4 * 300);
  });
});

describe("sentences", () => {
  it.each([
    ["Dr. Smith paid $3.50 at 5 p.m. on Jan. 5. He left.", 2],
    ["J. K. Rowling wrote it, with John F. Kennedy.", 1],
    ["Use plan B. Restart the server.", 2],
    ["The answer is C. Paris is the capital.", 2],
    ["So do I. Nobody else does.", 2],
    ["See Fig. 3 (e.g., left). Done.", 2],
    ["Apples, pears, etc. are fruit. Acme Inc. sells them.", 2],
    ["It takes 5 ms. Then it stops.", 2],
    ["Install Node.js. npm comes with it.", 2],
    ["Open example.com/a.html?b=1 now.", 1],
    ["Wait... what? Really?! Yes.", 3],
    ['He said "Stop." Then he left.', 2],
    ['"Why?" she asked.', 1],
    ["Use the ? operator here.", 1],
    ["Ça va ? Très bien !", 2],
    ["Das ist z. B. gut. Am 3. Mai kam er.", 2],
    ["# Steps\n\n1. Open it\n2. Close it", 3],
    ["Steps: 1. Open it. 2. Close it.", 2],
    ["This line was\nwrapped by hand.", 1],
    ["你好。你是谁？我很好！", 3],
    ["「はい。」と言った。次へ。", 2],
    ["안녕하세요. 저는 학생입니다.", 2],
    ["สวัสดีครับ วันนี้อากาศดีมาก", 2],
    ["---\n\nYes\n\n🎉", 1],
  ])("%j has %i", async (text, expected) => {
    expect(await count("sentences", text)).toBe(expected);
  });
});

describe("paragraphs, lines and characters", () => {
  const reply = "# Title\n\nOne\ntwo.\n\n```\ncode\n```\n\n- a\n- b\n";

  it.each([
    ["paragraphs", reply, "prose", 2],
    ["paragraphs", reply, "all", 4],
    ["paragraphs", "a\r\n\r\nb\r\n \r\nc", "all", 3],
    ["lines", reply, "prose", 5],
    ["lines", reply, "all", 8],
    ["characters", " **bold** ", "prose", 4],
    ["characters", " **bold** ", "all", 8],
    ["characters", "👩‍👩‍👧e\u0301中", "prose", 3],
  ])("%s of %j in %s: %i", async (check, text, scope, expected) => {
    expect(await count(check, text, { in: scope })).toBe(expected);
  });
});

describe("any text", () => {
  const pieces = "a|B|9|.|!| |\n|\r\n|*|_|`|```|#|- |1. |> |[|](|)|<b>|&amp;|中|ก|👩‍👧|\\|\t|\ud83d".split("|");
  const text = fc.array(fc.constantFrom("|", ...pieces), { maxLength: 40 }).map((parts) => parts.join(""));
  const rules = [
    ...["words", "sentences", "paragraphs", "lines", "characters"].map((check) => ({ check, max: 1 })),
    { check: "forbid", phrases: ["a a", "9"] },
    { check: "closing-offer", also: ["a"] },
    { check: "number", is: 99 },
    { check: "identity", name: "B" },
  ];

  it("gets no error, and each failure has a value, evidence and a span", async () => {
    const property = fc.asyncProperty(text, fc.constantFrom(...rules), async (reply, rule) => {
      const result = await checkReply(reply, rule);
      expect(result.outcome).not.toBe("error");
      if (result.outcome !== "fail") return;
      expect(result.value).toBeDefined();
      expect(result.evidence).toBeTruthy();
      expect(reply.slice(...result.span)).not.toBe("");
    });
    await fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});
