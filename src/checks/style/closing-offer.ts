import type { Span } from "../../core/rule.js";
import type { Passage } from "../../text/passage.js";
import { offence } from "../findings.js";
import { documentOf, passageOf } from "../reply.js";
import type { Check, Finding, Reply } from "../types.js";
import { anyOf, matchIn, type StockOptions, stockSearches } from "./stock-phrases.js";

/** "They'll be happy to help" offers nothing. */
const OWN_VOICE = String.raw`(?:^|[,;:—–-] ?(?:and )?|\b(?:i|we|our \w+)(?:'\w+| would| will| am| are| is) (?:\w+ )?)`;
/** The start of a sentence or of a clause. */
const CLAUSE = "(?:^|[,;:—–] ?|- )(?:(?:and|or|so|but|just|please) )*";
const I_CAN = "\\bi(?: can| could|'ll| will|'d be \\w+ to)\\b(?!'t| not)";
const IF_WANTED =
  "\\bif (?:you(?:'d| would)? (?:like|want|wish|prefer|need)|you're interested|(?:that|it)(?:'s| is|'d| would)?(?: be)? (?:useful|helpful|helps?)|useful|helpful|needed|desired)\\b";

/** Offers and wishes, whatever stands around them. */
const OFFER = new RegExp(
  anyOf(
    // Wishes: "Hope this helps", "Have a great day", "Happy coding".
    "\\bhope (?:that )?(?:this|that|it|these)(?: \\w+){0,2} (?:helps?|helped|helpful|useful|clarifies|answers|clears|gives you|makes sense)\\b",
    "^hope (?:this|that) |^happy \\w+ing\\b|^(?:good|best of) luck\\b|^safe travels|^enjoy your \\w+!|\\bhave a (?:great|good|nice|wonderful|fantastic|lovely|safe|pleasant) (?:day|one|trip|flight|journey|evening|week\\w*)[.!]",
    // An open door: "Feel free to ask", "If you have more questions", "Anything else?"
    "\\b(?:feel free|(?:don't|do not) hesitate) to (?:ask|reach|contact (?:me|us)|get in touch|share|tell me|follow up|let me know|come back|send|ping)",
    "\\b(?:if|should) you (?:have|need) (?:any )?(?:(?:more|other|further|additional|follow-up) )?(?:questions|help|assistance|clarification)\\b(?! with\\b[^,]*, (?!i\\b|just|please|let me))",
    "\\banything else,? (?:(?:that )?i can|you(?:'d| would)? (?:like|need|want))|\\bor need (?:further|more) (?:help|assistance)|^anything else\\?|\\bneed anything else|^any (?:other |more )?questions\\?",
    "\\b(?:how|what)(?: else)? (?:can|may) i (?:help|assist|do for)|^(?:does|did) (?:this|that) (?:help|make sense|answer)",
    `${OWN_VOICE}(?:be |always |more than |very )*(?:happy|glad|delighted|pleased) to (?:elaborate|explain|expand|answer|(?:help|assist)(?=[.!]| if\\b|$))`,
    "\\bi(?:'m| am|'ll be) (?:always )?here (?:to help|if you|for you|whenever)|\\bjust (?:ask|shout)(?=[.!]| if\\b|$)|\\bsay the word\\b",
    // More of the same: "Would you like to go deeper?", "Want help adding timers?"
    "\\b(?:would you like|do you want|do you need) (?:more|to (?:know|learn|hear) more|to (?:delve|dive|go) deeper|further|any (?:more|other|further)|an example)",
    `(?:${CLAUSE}(?:want|need)|\\b(?:would you like|do you (?:want|need))) (?:(?:some |any )?help|a hand)\\b[^?]*\\?`,
    // The commonest of these in other languages.
    "espero que (?:esto |isso )?(?:te |le |lhe )?(?:ayude|sirva|haya ayudado|ajude)|no dudes? en (?:pregunt|consult)|av[ií]same si",
    "j'espère que (?:cela|ça) (?:vous |t')|n'hésitez? pas à (?:me |demander|poser)",
    "ich hoffe,? (?:das|dies) hilft|lass(?:en sie)? (?:es )?mich wissen|не стесняйтесь|надеюсь,? это поможет|дайте (?:мне )?знать",
    "希望.{0,12}(?:帮助|帮到)|如果?(?:你|您)?还?有(?:任何|其他|更多){1,2}(?:问题|疑问)|请随时(?:告诉|提问|联系)",
    "お役に立てれば|参考になれば|お気軽に(?:お|ご|聞)|도움이 되(?:었|셨|길|기를)|언제든지? (?:물어|말씀|문의)",
  ),
);

/** An offer, unless the sentence asks for something that the task needs. */
const PROPOSAL = new RegExp(
  anyOf(
    // "Shall I apply it?", "Want a diagram?"
    `\\b(?:would you like|do you want|do you need|you'd like|you want) me to\\b|${CLAUSE}(?:(?:want|need) me to|(?:shall|should) i)\\b`,
    `(?:${CLAUSE}want|^would you like|^do you want) (?:an?|the|some|to see)\\b[^?]*\\?|\\bwould (?:it|that|an? [\\w ]{1,30}) (?:help|be (?:helpful|useful))\\b[^?]*\\?`,
    "^(?:is|are) there (?:any|some|a )[^?]*\\byou(?:'d| would)? (?:like|want)\\b",
    // "Let me know if it fails.", "I can add tests if you like."
    "\\b(?:let me know|tell me|ping me)(?: if| whether| should| (?:of )?any| what else| how it| what you (?:think|find)|(?=[.!]|,? and\\b|$))",
    `${IF_WANTED}.{0,160}${I_CAN}|\\bi (?:can|could) .{1,200}${IF_WANTED}|\\bi (?:can|could) also\\b`,
    `${OWN_VOICE}(?:be |always |also |more than |very )*(?:happy|glad|delighted|pleased) to \\w+`,
    // "Send me the trace and I can find it."
    `(?:${CLAUSE}|\\b(?:if|once) you (?:can |could )?)(?:send|share|paste|post|give me|tell me|show me|point me|drop|describe|provide|let me know|have the)\\b.{1,200}${I_CAN}`,
  ),
);
/** A choice, a go-ahead or a record's number: "Could you let me know which booking you mean?" */
const NEEDED = new RegExp(
  anyOf(
    "\\b(?:proceed\\w*|(?:please|you|^) ?confirm|ids?|(?:these|those) details|(?:this|that) information|(?:please|once you) provide|(?:order|booking|account|reference|reservation) (?:number|code))\\b",
    "^(?:could|can|would) you (?!like)|^(?:which|what|when|where|how many)\\b|\\bonce you have (?:it|them|that)\\b",
    "\\bto (?:choose|select|book|cancel|use the same)\\b",
  ),
);
/** A question, or talk of what the speaker will do, may be an offer in words that no list has. */
const POSSIBLE = /[?？]|\b(?:let (?:me|us) know|i(?: can| could|'ll| will| hope)|feel free|reach out)\b|!$/;
/** The last line of a letter that was drafted for the user, whose sign-off is not the model's own. */
const SIGNATURE = /\[[^\]\n]{0,20}name\]/i;
/** An offer is often followed by a wish or a sign-off. */
const LAST_SENTENCES = 2;

export function closingOffer(options: StockOptions): Check<StockOptions> {
  const { byPattern, byPhrase } = stockSearches(options);
  return (reply) => {
    const prose = passageOf(reply).plain;
    const sentences = closingSentences(reply, prose);
    const closesWith = (sentence: Span, unsure: boolean): Finding => ({
      ...offence(prose, sentence, 1, "closes with"),
      final: false,
      unsure,
    });
    const isDraft = sentences.slice(-LAST_SENTENCES).some((sentence) => SIGNATURE.test(prose.slice(sentence)));
    const offer = sentences.find(
      (sentence) => byPhrase(prose, sentence) ?? (!isDraft && byPattern(prose, sentence, OFFER)),
    );
    if (offer) return closesWith(offer, false);
    const proposal = sentences.find(
      (sentence) => byPattern(prose, sentence, PROPOSAL) && !matchIn(prose, sentence, NEEDED),
    );
    if (proposal && !isDraft) return closesWith(proposal, true);
    return { pass: true, value: 0, unsure: sentences.some((sentence) => matchIn(prose, sentence, POSSIBLE)) };
  };
}

/** The last sentences and, where a list ends the reply, the one that leads into it: "Would you like me to:". */
function closingSentences(reply: Reply, prose: Passage): Span[] {
  const { outline } = documentOf(reply);
  const last = prose.sentences.slice(-LAST_SENTENCES);
  const [list, final] = [outline.elements.list.at(-1), last.at(-1)];
  if (!list || !final || prose.inSource(final)[0] >= list[1]) return last;
  const lead = prose.sentences.findLast((sentence) => prose.inSource(sentence)[0] < list[0]);
  return lead ? [lead, ...last] : last;
}
