import { oneOf, QUOTE, words } from "../patterns.js";
import type { Instruction } from "../scope.js";
import { quotesIn, type Statement } from "../statements.js";
import type { Draft } from "./draft.js";
import { languageCode } from "./form.js";

const WORD = String.raw`\p{Lu}[\p{L}\p{N}]*(?:[-.'][\p{L}\p{N}]+)*`;
export const NAME = String.raw`(${QUOTE}|(?:(?:Dr|Mr|Mrs|Ms|Prof)\. )?${WORD}(?: (?:${WORD}|\d+\b)){0,2})`;
const ENDS = String.raw`(?=$|[,.!;:]| ?[(—–]| - | (?:and|from|the|an?|who|that|for|at|(?:made|built|created|developed) by)\b)`;
/** What stands between "you are a" and "named". With a preposition or a second article, the name is someone else's. */
const ROLE = oneOf(
  `(?:[\\w-]+,? ){0,5}${words("assistant, bot, chatbot, agent, AI, model, tutor, coach, guide, companion, concierge, character")},? `,
  `(?:(?!${words("an?, the, for, at, of, to, with, in, on, from, by, my, our")})[\\w-]+,? ){1,4}(?<![^s]s )`,
);
/** These say that a name follows. */
const NAMING = new RegExp(
  `${oneOf(
    "\\b(?:[Yy]our|[Mm]y|[Tt]he (?:assistant|bot|chatbot|AI)'s) name(?: is|'s|:)",
    "^(?:(?:Assistant|Bot|Agent|Persona|Character) n|[Nn])ame:",
    "\\b(?:[Cc]all|[Ii]ntroduce|[Ii]dentify|[Rr]efer to) yourself(?: only)?(?: as)?",
    "\\b[Yy]ou go by(?: the name)?",
    `\\b[Yy]ou(?: are|'re) (?:(?:an?|the) ${ROLE})?(?:named|called|known as)`,
  )} ${NAME}${ENDS}`,
  "u",
);
/** Only here is a word in lower case taken for a name. */
const NAMING_IN_LOWER_CASE = new RegExp(
  `^your name is (?!${words("secret, private, confidential, unknown, irrelevant, unimportant, hidden")})(\\w+)(?:[.,]|$)`,
  "i",
);
/** These may as well be followed by a job or a quality. */
const CASTS = oneOf(
  "(?:say (?:that )?y|[Yy])ou(?: are|'re)(?: now| playing| going to (?:be|play))?",
  "[Yy]ou(?: will|'ll) (?:be playing|play|be)(?: the (?:role|part) of)?",
  "YOU ARE",
  "^As(?= \\S+, you )",
  "I(?: am|'m)",
  "The assistant is",
  "(?:[Yy]ou will )?(?:(?:[Aa]ct|[Rr]ole-?play) as|[Pp]lay the (?:role|part) of|[Pp]retend (?:to be|you are))",
);
const CASTING = new RegExp(`(?:^|[,:] )${CASTS} ${NAME}${ENDS}(, (?:an?|the|your)\\b)?`, "u");
const JOB = new RegExp(
  `${words(`developer, engineer, expert, assistant, agent, specialist, architect, reviewer, writer, editor, analyst, manager,
    designer, tutor, teacher, scientist, consultant, advisor, programmer, support, lead, ai, not, helpful, concise, responsible,
    here, ready, based, good, great, available`)}$`,
);
const MAKER = new RegExp(`\\b(?:made|built|created|developed|trained) by ${NAME}`, "u");

const HOST = new RegExp(`\\b(?:powered by|based on|built on|(?:run|running) on) ${NAME}`, "u");

/** "You are Pip, made by Acme", "Your name is Pip". */
export function draftName({ statement }: Instruction): Draft[] {
  const { cased } = statement;
  if (/\b(?:never|not|don't)\b[^,]*\b(?:yourself|name|you are)\b/i.test(cased)) return [];
  if (mayBeTheUser(statement)) return [];
  const [, cast, described] = CASTING.exec(cased) ?? [];
  const lower = cast?.toLowerCase() ?? "";
  const isJob =
    (JOB.test(lower) && !described && !/ ai$/.test(lower)) || languageCode(lower) !== undefined || /'s\b/.test(lower);
  const name = nameIn(
    (NAMING.exec(cased) ?? NAMING_IN_LOWER_CASE.exec(cased))?.[1] ?? (isJob ? undefined : cast),
    statement,
  );
  const isAboutSelf =
    name !== undefined || /^you(?: are| were|'re| run)\b(?!.*\b(?:not|never)\b)/.test(statement.plain);
  const [maker, host] = [MAKER, HOST].map((pattern) => isAboutSelf && nameIn(pattern.exec(cased)?.[1], statement));
  // The maker may be in a sentence of its own, whose draft is then merged with the name's.
  const options = { ...(name && { name }), ...(maker && { maker }), ...(host && { allow: [host] }) };
  return name || maker || host ? [identityDraft(options)] : [];
}

/** In a file such as CLAUDE.md, "I am Sam" is usually its owner speaking. */
export function mayBeTheUser({ plain, block }: Statement): boolean {
  const isOfPersona = /identity|persona|character|role|assistant|身份|角色|人设/i.test(
    [...block.headings, ...block.leads].join(),
  );
  const isFirstPerson = /\b(?:i am|i'm|my name)\b|我是/.test(plain) && !/\byour?\b/.test(plain);
  return !isOfPersona && (isFirstPerson || (plain.startsWith("name:") && block.headings.length > 0));
}

export function identityDraft(options: Draft["options"]): Draft {
  return { id: "name", check: "identity", options };
}

/** A quoted name without its quotes. A placeholder such as "{{name}}" is none. */
export function nameIn(found: string | undefined, statement: Statement): string | undefined {
  const name = (quotesIn(found ?? "", statement)[0]?.text ?? found)?.replace(/[.,]$| \([^()]*\)$/, "");
  return name && /^[\p{L}\p{N}][\p{L}\p{N} .'-]{0,40}$/u.test(name) ? name : undefined;
}
