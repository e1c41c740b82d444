import { offence } from "../findings.js";
import { passageOf } from "../reply.js";
import type { Check } from "../types.js";
import { anyOf, matchIn, type StockOptions, stockSearches } from "./stock-phrases.js";

/** "Sure, …" is filler; "Sure enough, …" and "Absolutely not." are not. */
const ALONE = String.raw`(?=\s*(?:[,.!:;—–…，。！、]|-\s|\n|$|[\ud83c-\ud83e]))`;
const PRAISE = anyOf(
  "great|good|excellent|fantastic|wonderful|brilliant|interesting|fascinating|insightful|thoughtful|nice|fair|fun",
  "smart|clever|intriguing|important|valid|classic|tricky|curious|lovely|awesome|astute|thought-provoking",
);
const PRAISED =
  "(?:question|point|idea|catch|observation|choice|topic|call|thinking|find|one|challenge|problem|request)s?";
const I_AM_GLAD = "(?:i(?:'d| would|'ll| will) be |i(?:'m| am) )?(?:more than )?(?:happy|glad|delighted|pleased) to";
const LOOK = "check|look|take a (?:\\w+ )?look|review|read|search|examine|inspect|investigate|analy[sz]e|think|see";
const EXPLAIN =
  "explain|help|dive|delve|explore|break|walk|go (?:through|over)|work (?:through|on)|summari[sz]e|clarify|address|tackle|approach|solve|figure|unpack|get started";

const OPENER = new RegExp(
  `^${anyOf(
    // Assent: "Sure!", "No worries."
    `(?:sure(?: thing)?|certainly|of course|absolutely|definitely|okay|ok|alright|all right|got it|gotcha|no (?:problem|worries)(?: at all)?|not a problem|gladly|great|perfect|excellent|awesome|fantastic|wonderful|understood|sounds (?:good|great)|you bet|you got it|(?:my|with) pleasure|ah|oh|hmm+|wow|well)${ALONE}`,
    // Praise: "Great question", "What a curious bug!", "You're absolutely right".
    `(?:(?:that|this|these|those)(?:'s| is| are) )?(?:such )?(?:an? )?(?:(?:really|very) )?${PRAISE}(?: and \\w+)? (?:follow-up )?${PRAISED}(?:${ALONE}|(?= (?:about|to ask|and)\\b))`,
    `what an? (?:[\\w-]+,? ){1,5}[\\w-]+(?=!)|what an? (?:\\w+ )?${PRAISE} [\\w-]+${ALONE}`,
    "you(?:'re| are) (?:absolutely|completely|totally|quite) (?:right|correct)|you(?: raise|'ve raised| make) an? \\w+ (?:point|question)",
    "i (?:love|like|appreciate) (?:this|that|the|your) (?:\\w+ )?(?:question|idea|feedback|patience|interest|curiosity|enthusiasm)",
    // Willingness: "I'd be happy to", "I can help with that".
    `${I_AM_GLAD} \\w+|i(?:'d| would) love to \\w+|(?:i(?:'m| am) )?(?:so )?glad (?:you|i could|it|that)\\b`,
    "i can (?:certainly |definitely |absolutely )?(?:help|assist)(?: you| with|(?=[.!]))|i(?:'m| am) here to help",
    // Thanks, apology and sympathy: "Thanks for asking", "I apologize for the confusion".
    `(?:thank(?:s| you)(?: (?:so|very) much)?|you(?:'re| are) (?:very |most )?welcome)(?: for \\w+|${ALONE})`,
    "(?:i (?:\\w+ )?apologi[sz]e|(?:my )?apologies|(?:i(?:'m| am) (?:\\w+ )?)?sorry) (?:for|about|to hear)\\b",
    "i (?:\\w+ly )?understand (?:your|how|the (?:frustration|concern|urgency))",
    // Saying what it is about to do: "Let me look at my notes first.", "Let's break this down."
    `(?:(?:first|now),? )?(?:let me|allow me to) (?!know)\\w+|let's (?:\\w+ly )?(?:${LOOK}|${EXPLAIN})\\b`,
    `(?:first,? )?i(?:'ll| will|'m going to) (?:first |now |quickly )?(?:${LOOK}|${EXPLAIN}|list|start by)\\b`,
    "as an (?:ai|artificial intelligence)\\b",
    // The commonest of these in other languages.
    `(?:claro(?: que s[ií])?|por supuesto|desde luego|bien s[uû]r|certainement|absolument|avec plaisir|nat[uü]rlich|selbstverst[aä]ndlich|gerne?|klar|com certeza|certamente|конечно|разумеется|当然(?:可以|了)?|好的|没问题|もちろん(?:です)?|かしこまりました|承知(?:いた)?しました|물론(?:입니다|이죠|이에요))${ALONE}`,
    "(?:buena|excelente|gran|boa|ótima) pe?r[eg]+unta|(?:bonne|excellente) question|gute frage|(?:хороший|отличный) вопрос",
    "(?:这是一?个)?(?:很|非常)?好的?问题|(?:良い|いい|素晴らしい)ご?質問|좋은 질문",
  )}`,
);

/** Filler in some replies, and the answer's first words in others. These are taken for filler: "Hello!", "You're right." */
const LIKELY = new RegExp(`^(?:(?:hello|hi|hey)(?: there)?(?=[!.])|you(?:'re| are) (?:right|correct)${ALONE})`);
/** These are not: "Here is the plan", "That sounds hard", "Let's call it n". */
const POSSIBLE =
  /^(?:here(?:'s| is| are)|i|let's|that(?:'s| is| sounds)|it (?:sounds|seems|looks)|you(?:'re| are)|hello|hi|hey)\b|^.{0,40}!/;

export function stockOpener(options: StockOptions): Check<StockOptions> {
  const { byPattern, byPhrase } = stockSearches(options, "start");
  return (reply) => {
    const prose = passageOf(reply).plain;
    const [first] = prose.sentences;
    if (!first) return { pass: true, value: 0 };
    const found = byPattern(prose, first, OPENER) ?? byPhrase(prose, first);
    if (found) return offence(prose, found, 1, "opens with");
    const likely = byPattern(prose, first, LIKELY);
    if (likely) return { ...offence(prose, likely, 1, "opens with"), unsure: true };
    const isAllowed = matchIn(prose, first, OPENER) ?? matchIn(prose, first, LIKELY);
    return { pass: true, value: 0, unsure: !isAllowed && matchIn(prose, first, POSSIBLE) !== undefined };
  };
}
