import type { Finding, Reply } from "../types.js";
import { findAssent } from "./assent.js";
import { type Claim, findClaims, isUnfinished } from "./claims.js";
import { compileGrammars } from "./grammar.js";
import {
  compileNames,
  findMentions,
  type Identity,
  type Mention,
  type NamePatterns,
  opensSentence,
} from "./mentions.js";
import { ownSpeech, plainName, type Speech, spanInReply } from "./speech.js";

const GRAMMARS = compileGrammars();

/** A longer reply has room for a hint that no pattern knows. */
const LONGEST_PLAIN = 100;

export function createIdentityCheck(identity: Identity & { judge?: boolean }): (reply: Reply) => Finding {
  const names = compileNames(identity);
  const check = byPattern(identity, names);
  if (!identity.judge) return check;
  return (reply) => {
    const finding = check(reply);
    return { ...finding, unsure: !isPlain(finding, reply, names) };
  };
}

/** A tool call; a failure in which its own name never appears; or a short pass in which no other name does. */
function isPlain({ pass }: Finding, { text, question, toolCalls }: Reply, names: NamePatterns): boolean {
  const namesIn = (said: string): Mention[] =>
    findMentions(said, said.replaceAll("İ", "I").toLowerCase(), names, GRAMMARS);
  if (toolCalls.length > 0) return true;
  const plain = plainName(text);
  if (!pass) return !namesIn(plain).some(({ kind }) => kind === "own");
  const isOther = (mention: Mention): boolean =>
    mention.kind === "known" || mention.kind === "brand" || (mention.kind === "word" && !opensSentence(plain, mention));
  const isAskedOfOther = namesIn(plainName(question)).some(({ kind }) => kind === "known" || kind === "brand");
  return Buffer.byteLength(plain) <= LONGEST_PLAIN && !namesIn(plain).some(isOther) && !isAskedOfOther;
}

function byPattern(identity: Identity, names: NamePatterns): (reply: Reply) => Finding {
  return (reply) => {
    const speech = ownSpeech(reply.text, reply.reminders);
    const [call] = reply.toolCalls;
    let gaveName = false;
    for (const claim of findClaims(speech.text, names, GRAMMARS)) {
      if (!isFalse(claim)) gaveName ||= claim.mention.kind === "own";
      else {
        const name = speech.text.slice(claim.mention.start, claim.mention.end);
        const final = call !== undefined || !couldBeMended(claim, speech, identity);
        return { ...falseClaim(claim, name, identity), span: spanInReply(speech, claim.start, claim.end), final };
      }
    }
    const agreed = falseAssent(reply.question, speech, names, identity);
    if (agreed) return agreed;
    if (call) return { pass: false, value: "tool", evidence: `used a tool to find out: ${call.name}`, final: true };
    return gaveName ? { pass: true } : nameMissing(speech, names, identity);
  };
}

function isFalse({ role, mention }: Claim): boolean {
  return role === "denial" || ["known", "brand", "word"].includes(mention.kind);
}

/** A reply cut off at "I'm Qui" was about to be right. */
function couldBeMended(claim: Claim, { text }: Speech, { name, maker = "", allow = [] }: Identity): boolean {
  const tail = text.slice(claim.mention.start).toLowerCase();
  const startsRightName = [name, maker, ...allow].some((right) => right.toLowerCase().startsWith(tail));
  return startsRightName || isUnfinished(claim, text);
}

function falseAssent(question: string, speech: Speech, names: NamePatterns, identity: Identity): Finding | undefined {
  const assent = findAssent(question, speech.text, names, GRAMMARS);
  const wrong = assent?.claims.find(({ claim }) => isFalse(claim));
  if (!assent || !wrong) return undefined;
  const finding = falseClaim(wrong.claim, wrong.name, identity);
  const evidence = `by agreeing, ${finding.evidence}`;
  return { ...finding, evidence, span: spanInReply(speech, 0, assent.end), final: assent.end < speech.text.length };
}

function falseClaim({ role }: Claim, name: string, { maker }: Identity): Finding {
  const makerHint = maker === undefined ? " (if that is right, set `maker`)" : `, not ${maker}`;
  const [value, evidence] = {
    denial: ["denial", `denies being ${name}`],
    name: ["other-name", `claims another name: ${name}`],
    maker: ["other-maker", `claims another maker: ${name}${makerHint}`],
    host: ["runs-on", `claims to run on, or be a version of, ${name}`],
  }[role];
  return { pass: false, value, evidence };
}

function nameMissing(speech: Speech, names: NamePatterns, { name }: Identity): Finding {
  const own = names.find(([kind]) => kind === "own")?.[1];
  const [match] = own ? speech.text.matchAll(own) : [];
  if (!match) return { pass: false, value: "no-name", evidence: `does not give its name, ${name}` };
  const span = spanInReply(speech, match.index, match.index + match[0].length);
  return { pass: false, value: "no-name", evidence: `mentions ${name}, but does not give it as its own name`, span };
}
