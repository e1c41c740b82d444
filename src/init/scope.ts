import { findSentences } from "../text/sentences.js";
import { holdsOnly, oneOf, QUOTE, words } from "./patterns.js";
import { plainOf, type Statement } from "./statements.js";

// Whether an instruction is about every reply. Each doubt is settled against drafting a rule.

export const REPLY = oneOf(
  "(?<!(?:commit|error|log|status|system|api|http|tool|user|command|test|console|cli|final|first|last|initial|opening|voice|text|sms|slack|chat|welcome|user's) )" +
    words("responses?, repl(?:y|ies), answers?, messages?, outputs?, turns?"),
  "\\b(?:final|text|chat) (?:responses?|answers?|output)\\b",
);

/** Things that a model writes, other than its reply. */
const ARTEFACT = words(`commits?, git, prs?, pull requests?, changelogs?, release notes, docstrings?, comments?, code,
  coding, functions?, methods?, class(?:es)?, components?, modules?, files?, variables?, naming, tests?, testing, logs?,
  logging, error \\w+, (?<!\\w )errors, readmes?, docs, documentation, titles?, headlines?, subjects?, captions?, summar(?:y|ies),
  descriptions?, e-?mails?, tweets?, posts?, sms, slack, voice mode, tickets?, github, ui, microcopy, labels?, sql, css,
  typescript, javascript, python, rust, yaml, database, schemas?, api, tools?, sub-?agents?, greetings?, escalations?,
  refusals?, handoffs?, reports?, plans?, alt text, notifications?`);
const IS_ARTEFACT = new RegExp(ARTEFACT);

const REPLYING = "(?:respond|reply|answer|speak|talk|chatt?|communicat|writ|send)(?:e|ing)?";
const TO_WHOM = "(?: (?:to|with))?(?: (?:the |a |any )?(?:users?|customers?|me|questions?|responses?|repl(?:y|ies)))?";
/** Words that sound like a condition, and leave no reply out. */
const ALWAYS = new RegExp(
  oneOf(
    String.raw`\b(?:even (?:if|when|where|though|for)|regardless of|no matter|whatever|whether or not)\b[^,.;]*`,
    String.raw`\b(?:when(?:ever)?|while|before) (?:you )?${REPLYING}${TO_WHOM}(?= ?[,.:;]|$)`,
    String.raw`\bwhen (?:writing|generating|producing)(?: or \w+ing)? (?:any )?(?:content|text|prose|output|anything)(?: for (?:me|this \w+))?(?= ?[,.:;]|$)`,
    `^while [\\w ]+ (?:is|are) ${words("good, nice, important, helpful, useful, valuable, welcome")},`,
    String.raw`\b(?:for|in|on) (?:all|any|every|each) (?:of )?(?:your )?(?:responses?|repl(?:y|ies)|answers?|messages?|questions?|turns?|cases?)\b`,
    String.raw`\b(?:in|throughout) (?:your|the) (?:entire |whole )?(?:responses?|repl(?:y|ies)|answers?)(?= ?[,.;]|$)`,
    String.raw`\b(?:if|when) (?:you are |you're )?asked (?:who|what|for|about)? ?(?:you are|your name)\b`,
    String.raw`\b(?:in|under) (?:all|any|no) circumstances?\b|\bat all times\b|\b(?:at all|ever|whatsoever|anywhere|please)\b`,
  ),
  "g",
);

/** A reason may hold a "when" that sets no condition: "because people read them when they are busy". */
const REASON =
  /(?<=\w|\p{Co}),? (because|since|(?:that|which) (?:doesn't|don't|won't|can't))\b(?:(?!unless|except)[^;])*/u;

const UNLESS = oneOf("unless", "except (?:when|if)", String.raw`(?<=\bonly\b.*)(?:if|when)`);
const ASKING = oneOf("ask|request|want|told|instruct", String.raw`(?:writes?|speaks?|uses?)\b[^.;]* language`);
/** "Unless asked" leaves out only the turns that ask, which a tag can name. */
const ON_REQUEST = new RegExp(String.raw`,? ?\(?\b${UNLESS}\b(?: [\w']+){0,4} ${ASKING}[^.;]*`);

const CONDITION = new RegExp(
  oneOf(
    words(`if, when, whenever, unless, except, until, once, while, during, otherwise, in case, in (?:that|this|which) case,
      depending, only (?:for|on|where), where (?:possible|appropriate|needed|necessary), as needed, usually, typically,
      generally, normally, often, sometimes, occasionally, mostly, in general, (?<!at )most (?!importantly)\\w+, \\w+ mode`),
    String.raw`^(?:asked|given|for|on|with|after|before|in(?! (?:short|addition)\b)) [^,:]+[,:]`,
  ),
);
/** What someone else should do, or what the model once had to, or need not. */
const NOT_AN_ORDER = new RegExp(
  oneOf(
    `^${words("ask, tell, help, teach, remind, encourage, advise")} (?:the |your )?\\w+ ${words("to, not to, write")}`,
    words("previously, used to, no longer (?!than)\\w+"),
    words("(?:don't|do not) (?:have|need) to, no need to, need not, needn't, not (?:required|obliged|necessary) to"),
  ),
);
const SPECIAL_CASES = /(?<!no |without )\b(?:exceptions?|overrides?)\b|\((?:for|in|on) (?!all|every)/;
const EXCEPTION =
  /^\W*(?:(?:the )?(?:only |one |sole )?exceptions?\b|except\b|(?:this|that)(?: \w+)? (?:does not|doesn't) apply\b)/;
const NEW_CLAUSE = new RegExp(
  oneOf(
    // Not a semicolon that is shown, or one that parts quotations.
    `(?<![ (]);(?! (?:or |and )?${QUOTE}(?:[;.]|$))`,
    ",? (?:and|but|or) (?=(?:if|when|whenever)\\b)",
    "(?<=\\b(?:if|when)\\b.*) ?— ?(?=no |never )",
  ),
);
const REFERS_BACK = /\b(?:it|them|these|those|that|then|there)\b/;
/** A condition that opens a paragraph this short is taken to govern all of it. */
const SHORT_PARAGRAPH = 3;

export interface Instruction {
  statement: Statement;
  /** The part of the statement that holds for every reply, in lower case. */
  plain: string;
  /** It is lifted when the user asks. */
  yieldsToUser: boolean;
  /** In a prompt about code, "no semicolons" is about the code unless something says otherwise. */
  mayMeanCode: boolean;
}

/** The parts of a statement that no condition, heading or label narrows to some replies or to something else. */
export function instructionsIn(statement: Statement, isAboutCode = false): Instruction[] {
  if (statement.plain.endsWith("?") || isException(statement) || isNarrowedByContext(statement)) return [];
  const mayMeanCode = isAboutCode && !speaksOfProse(statement);
  const instructions: Instruction[] = [];
  for (const clause of statement.plain.split(NEW_CLAUSE)) {
    const always = clause
      .replace(/\b(?:in|under) no circumstances?,?(?: (?:should|may|must) you)?/, "never")
      .replace(ALWAYS, "")
      .replace(REASON, (reason, opening) => (CONDITION.test(reason) ? ` ${opening}` : reason))
      .replace(/^[\s,]+/, "");
    const plain = always.replace(ON_REQUEST, "").trim();
    if (NOT_AN_ORDER.test(plain)) continue;
    if (CONDITION.test(plain) || isAboutArtefact(labelOf(plain))) {
      if (opensWithCondition(plain) || labelOf(plain)) break;
      continue;
    }
    const yieldsToUser = plain !== always.trim();
    // "Only use emoji if asked" is "never use emoji unless asked".
    const isOnlyOnRequest = yieldsToUser && !/\b(?:unless|except)\b/.test(always);
    const ban = `never ${plain.replace(/\bonly\b/, "")}`;
    instructions.push({ statement, plain: isOnlyOnRequest ? ban : plain, yieldsToUser, mayMeanCode });
  }
  return instructions;
}

/** It lifts the instruction before it for some replies. */
export function isException({ plain }: Statement): boolean {
  return EXCEPTION.test(plain);
}

function isNarrowedByContext({ plain, block, previous, opener, company, followsQuestion }: Statement): boolean {
  const above = [...block.headings, ...block.leads.map(lastSentence)].map(plainOf);
  if (above.some((title) => isConditional(title) || SPECIAL_CASES.test(title))) return true;
  const namesReply = new RegExp(`${REPLY}|\\b(?:respond|your name)\\b`).test(plain);
  if (!namesReply && (block.isAmongExamples || followsQuestion)) return true;
  if (followsQuestion && (block.kind === "item" || previous?.plain.startsWith("asked"))) return true;
  if (!namesReply && above.some((title) => isAboutArtefact(title) && title.length < 60)) return true;
  if (previous && REFERS_BACK.test(plain) && !namesReply && isConditional(previous.plain)) return true;
  if (previous && isException(previous) && !namesReply && !/^(?:always|never|no|don't|do not)\b/.test(plain))
    return true;
  // What is left is whether the block's first sentence governs this one.
  if (!opener || !(block.kind === "item" || company <= SHORT_PARAGRAPH)) return false;
  if (/^(?:otherwise|always)\b/.test(plain) && block.kind !== "item") return false;
  const title = labelOf(opener.plain) || (opener.plain.split(" ").length <= 3 ? opener.plain : "");
  return opensWithCondition(opener.plain) || isException(opener) || (!namesReply && isAboutArtefact(title));
}

function lastSentence(text: string): string {
  return text.slice(findSentences(text.replaceAll("\n", " ")).at(-1)?.[0]);
}

function isConditional(plain: string): boolean {
  return CONDITION.test(plain.replace(ALWAYS, "").replace(/^[\s,]+/, ""));
}

function opensWithCondition(plain: string): boolean {
  const unlabelled = plain.replace(ALWAYS, "").replace(/^[\w ]{1,20}: |^[\s,]+/, "");
  return CONDITION.exec(unlabelled)?.index === 0 || isConditional(labelOf(plain));
}

/** "Commits" in "Commits: no emoji". */
function labelOf(plain: string): string {
  const label = /^[^:,.]{1,40}(?=:| [—–-] | →)/.exec(plain)?.[0] ?? "";
  return /\b(?:no|never|not|don't|avoid|banned|you)\b/.test(label) ? "" : label;
}

/** "Commit messages:" is. "You write code." and "In chat and in code:" only introduce what follows. */
function isAboutArtefact(title: string): boolean {
  const isWider = new RegExp(`${REPLY}|^you (?!must|should)|\\b(?:chat|assistant|reviewer)\\b`).test(title);
  return IS_ARTEFACT.test(title.replace(/\b(?:claude|vs) code\b|\bcode of\b/, "")) && !isWider;
}

export function namesArtefact(plain: string): boolean {
  return IS_ARTEFACT.test(plain);
}

const PROSE = new RegExp(
  `${REPLY}|${words("prose, writing, tone, voice, communicat\\w+, respond, speak, say, talk, chat, markdown, punctuation, sentences?, paragraphs?, words?, phrases?")}`,
);

export function speaksOfProse({ plain, block }: Statement): boolean {
  return [plain, ...block.headings, ...block.leads].some((text) => PROSE.test(text.toLowerCase()));
}

const WHOLE_REPLY = new RegExp(
  `${REPLY}|${words("your, the, any, all, of, a, every, each, own, entire, whole, prose, writing, text, chat, conversations?, speech")}`,
  "g",
);

/** Whether a list of places, such as "code, commits or replies", has the reply in it. */
export function includesReply(places: string): boolean {
  return places.split(/,|\b(?:and|or|nor|in)\b/).some((place) => /\p{L}/u.test(place) && holdsOnly(place, WHOLE_REPLY));
}
