import { oneOf, QUOTE, words } from "./patterns.js";

// Roundabout ways to give an instruction, each put into the plain form that the drafters read.

const REPLIES = "(?:responses?|repl(?:y|ies)|answers?|messages?)";
const WORDING = "(words|phrases|terms|expressions)";
const SPEAKING = oneOf("answer", "respond", "write", "use", "say", "keep", "end", "(?<=(?:always|only) )speak");
const MORE_HELP = "(?:anything else|(?:more|further|additional) (?:help|assistance|questions))";
const NEVER = "(?:never|do not|don't)";

const TABLE: [pattern: string, plainForm: string][] = [
  // max_words: 40
  [String.raw`^(max|min)_(\w+) ?[:=] ?(?=\d)`, "$1 $2: "],
  // five (5) sentences
  [String.raw`(?<=[a-z]) \(\d+\)(?= (?:word|sentence|paragraph|line|character|bullet))`, ""],
  [String.raw`\ba dozen\b`, "twelve"],
  [String.raw`\b(?:a minimum of|at least) (\d+) and (?:a maximum of|at most|no more than) (?=\d)`, "between $1 and "],
  [String.raw`\bat or (?:below|under)\b`, "at most"],
  [String.raw`\b(word|sentence|character) count:?((?: [a-z]+){1,6}) (\d+)(?=\W*$)`, "reply$2 $3 $1s"],
  [String.raw`\bmax(?:imum)?\.? (?:${REPLIES} )?length(?::| is| of)? (?=\d)`, "reply max "],
  [`^(${REPLIES} (?:longer than|over) .*?) (?:is|are) (?:not allowed|forbidden|unacceptable)`, "no $1"],
  // You are a tutor who never uses emoji
  [`^(you(?: are|'re) [^;]+?),? (?:who|that) ((?:always |never |only )?${SPEAKING})s\\b`, "$1; $2"],
  [`^(you(?: are|'re) [^;]+?),? (?:who|that) ((?:always |never |only )?)replies\\b`, "$1; $2reply"],
  [`^keep (?:\\w+ )?(?:${REPLIES}|it) (emoji|markdown)-free`, "no $1"],
  [
    `^${NEVER} (?:(?:end|finish|close)\\b.* )?ask(?:ing)? (?:the \\w+ )?(?:if|whether) .*\\b${MORE_HELP}.*`,
    "no offers of help",
  ],
  ["^neither (.*) nor ", "no $1 or "],
  [`^(?:i|we) ${NEVER} want (?:to (?:see|read|hear)|you to use)\\b`, "never use"],
  [`^(?:i|we) (?:${NEVER}) want you to\\b`, "never"],
  ["^(?:i|we) (?:want|need|would like) you to\\b", "you must"],
  ["^you(?: are|'re) (?:forbidden|prohibited|banned) (?:from|to)\\b", "never"],
  ["^(?:in|under) no circumstances? (?:should|may|must) (?!you\\b)(.*) (appear|be used)", "$1 must never $2"],
  ["(?<!(?:not|n't|no) )\\b(?:has|have|needs?|ought) to (?=be\\b|stay|fit)", "must "],
  // An example of breaking a rule is not a second rule.
  [` \\((?:for example|for instance|e\\.g\\.),? (?:${NEVER}|not|no)\\b[^()]*\\)`, ""],
  [String.raw`\bleave (\w+(?: \w+)?) out\b`, "omit $1"],
  [
    "^(?:make sure|be sure|ensure|remember|take care)(?: that you| you)? (?:not to|to not|to never|never to|never|don't|do not)\\b",
    "never",
  ],
  ["^(?:make sure|be sure|ensure|remember)(?: that| to)? (?=(?:you|every|each|all|always)\\b)", ""],
  [`^${NEVER} (?:end|put) (?:a |any |your )?\\w+ (?:with|in) (?=an? (?:exclamation|table|emoji))`, "never use "],
  [String.raw`(?<=(?:dash|dashes|character|symbol)) \([—–]\)(?= in\b)`, ""],
  ["^stop (say|us)ing\\b", "avoid $1ing"],
  ["^replace (?:all |any |every )?([a-z -]+?) with [a-z ,]+\\W*$", "avoid $1"],
  [`^${WORDING} (?:to avoid|(?:you (?:must|should|may) |to )?(?:never|not) (?:to )?(?:use|say)):`, "banned $1:"],
  ["^(?:banned|forbidden|prohibited) (?:characters|punctuation|symbols|formatting):", "avoid"],
  // Never open with "Sure" or close with "Cheers"
  [`^(${NEVER} .*${QUOTE}),? n?or (?=${words("start, begin, open, end, close, finish, say, use")})`, "$1; never "],
  [`^((?:avoid|no) .*${QUOTE}),? (?:and|or) (?=(?:\\w+ ){1,2}(?:like|such as) ${QUOTE})`, "$1; avoid "],
];
const REWORDINGS = TABLE.map(([pattern, plainForm]) => ({ pattern: new RegExp(pattern, "i"), plainForm }));

export function reworded(sentence: string): string {
  return REWORDINGS.reduce((text, { pattern, plainForm }) => text.replace(pattern, plainForm), sentence);
}
