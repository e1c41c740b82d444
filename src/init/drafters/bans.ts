import { LABEL, oneOf, QUOTE, words } from "../patterns.js";
import { includesReply } from "../scope.js";

/** What follows a "never" or a "no", up to where the sentence turns to something else. */
export interface Ban {
  text: string;
  /** It follows a word such as "never", and so starts with a verb of its own. */
  hasVerb: boolean;
}

const BEFORE_VERB =
  words(`never, do(?:es)? not, do(?:esn|n)'?t, must not, mustn't, should not, shouldn't, may not, cannot,
  can't, will not, won't, not (?:allowed|permitted) to, refrain from`);
const BEFORE_NOUN =
  "no(?! (?:more|longer|fewer|less|need|one)\\b)|zero|avoid(?:s|ing)?|without|free of|(?:stay|steer) (?:away from|clear of)";
/** These ban only as an order: "Skip the preamble", not "users skip tables". */
const ORDERS =
  "(?<=^|[,:.—] ?|\\b(?:and|always|so) )(?:skip|omit|cut(?: out)?|drop|eliminate|ban|banned|forbidden|prohibited|leave out)";
const MARK = new RegExp(`\\b(?:(${BEFORE_VERB})|${BEFORE_NOUN}|${ORDERS})\\b,?`, "g");
const TURN = new RegExp(
  oneOf(
    words("but, instead, rather, because, since, so that, which, as (?:they|it|these|this|your|the)"),
    `(?:,|:|\\(|\\s[—–-]|—| and) ?${words("just, only, always, prefer, keep, go, get, be, stick, answer, respond, reply, lead, they, it, this, your, you, so, replace")}(?![,/)])`,
    `(?::|\\(|\\s[—–-]|—|,(?!.*, or\\b)| and) ?${words("use, say, write, start")}`,
    "→|->|=>",
  ),
);
const IS_BANNED = oneOf(
  " (?:is|are) (?:all |both )?(?:strictly |absolutely )?(?:not (?:allowed|permitted)|never (?:allowed|appropriate|acceptable|ok|okay)|forbidden|banned|prohibited|off.limits)",
  " (?:must|should) (?:not|never) (?:be used|appear)",
  " (?:must|should|(?:is|are) to) be avoided",
  ": (?:never|none|no|off|false|disabled|forbidden|banned|not allowed)",
);
const BANNED_AFTER = new RegExp(`^${LABEL}(.+?)${IS_BANNED}\\b(?! \\w)(.*)`);
/** "Don't forget to use tables" and "avoid too many lists" ban nothing. */
const NO_BAN = new RegExp(
  words(`forget, hesitate, afraid, shy, worry, fail, neglect, skip, omit, remove, strip, drop, avoid, stop, ban, need to,
    have to, over-?us\\w+, overdo, excess\\w*, too (?:many|much), heavy, more than, a lot, lots, multiple`),
);
const PLACE = /\b(?:in|inside|within|for|on|from|across|throughout)\b(?! (?:emphasis|any reason)\b)(.*)/;
const SPEAKER = words("you, i, we, assistant, claude");
const LINKING = words("and, but, so, also, always, must, should, to, with, \\w+ly");
const REPLYING = words(`use, contains?, include, have, respond, write, text, prose, english, responses?, repl(?:y|ies),
  answers?, messages?, output`);
/** Someone else is the subject: "the widget does not render tables" is a fact, and "users never say" is no order. */
const SPEAKS_TO_MODEL = new RegExp(`${oneOf("^", "[,:.(—–-]", QUOTE, SPEAKER, LINKING, REPLYING)}\\s*$`);
/** No real sentence has more, and each is read against all of the sentence. */
const MOST_BANS = 24;

/** "Never use tables", "No emoji", "Headings are not allowed". */
export function bansIn(plain: string): Ban[] {
  const [, subject, after] =
    BANNED_AFTER.exec(plain.replace(/ in (?:your |any )?(?:responses?|repl(?:y|ies)|answers?)/, "")) ?? [];
  if (subject && !after?.includes(":")) return placed({ text: subject, hasVerb: false });
  const marks = [...plain.matchAll(MARK)];
  if (marks.length > MOST_BANS) return [];
  return marks.flatMap((mark, index) => {
    const before = plain.slice(0, mark.index);
    if (
      !(mark[0] === "without" || SPEAKS_TO_MODEL.test(before)) ||
      /\b(?:never|not|don't)\b[\w ]*$/.test(before.replace(/.*\b(?:and|but)\b/, ""))
    )
      return [];
    const rest = plain.slice(mark.index + mark[0].length);
    const reach = plain.slice(mark.index + mark[0].length, marks[index + 1]?.index).replace(/^[ :]+/, "");
    const text = reach.split(TURN)[0] ?? "";
    const [lasts = ""] = rest.split(TURN)[0]?.split(new RegExp(`\\b(?:${BEFORE_VERB})\\b`)) ?? [];
    // Of the listed phrase "there is no doubt", "there is" is only a part.
    if (/^banned \w+: /.test(plain) && /\w $/.test(text) && /^\w/.test(rest.trimStart().slice(text.length))) return [];
    // "Never say done without proof" bans it only sometimes.
    if (marks[index + 1]?.[0] === "without" && text === reach) return [];
    // In "no emoji, no slang in commits" the place may govern both.
    if (isElsewhere(lasts) || NO_BAN.test(text.split(/[,:(]/)[0] ?? "")) return [];
    return placed({ text, hasVerb: mark[1] !== undefined });
  });
}

function placed(ban: Ban): Ban[] {
  if (isElsewhere(ban.text)) return [];
  const [head = "", ...list] = ban.text.split(/(?=[:(]| like | such as )/);
  return [{ ...ban, text: head.replace(PLACE, "").replace(/ for (?:emphasis|any reason)/, "") + list.join("") }];
}

/** A list after a colon is not searched, since "in order to" may well be one of its phrases. */
function isElsewhere(text: string): boolean {
  const places = PLACE.exec(text.split(/:/)[0]?.replace(/\([^)]*\)/g, "") ?? "")?.[1]?.split(/ like | such as /)[0];
  return places !== undefined && !includesReply(places);
}
