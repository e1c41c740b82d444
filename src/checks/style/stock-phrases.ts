import type { Span } from "../../core/rule.js";
import { firstWordCharacter } from "../../text/characters.js";
import type { Passage } from "../../text/passage.js";
import { findPhrase, toPhrase } from "../../text/phrases.js";
import { offence } from "../findings.js";
import { documentOf, passageOf } from "../reply.js";
import type { Check, Reply } from "../types.js";

interface Options {
  also?: readonly (string | number)[];
  allow?: readonly (string | number)[];
}

const anyOf = (...patterns: string[]): string => `(?:${patterns.join("|")})`;
/** "Sure, …" is filler; "Sure enough, …" and "Absolutely not." are not. */
const ALONE = String.raw`(?=\s*(?:[,.!:;—–…，。！、]|-\s|\n|$|[\ud83c-\ud83e]))`;
const PRAISE = "(?:great|good|excellent|fantastic|wonderful|brilliant|interesting|fascinating|insightful|thoughtful)";
const I_AM_GLAD = "(?:i(?:'d| would|'ll| will) be |i(?:'m| am) )?(?:more than )?(?:happy|glad|delighted|pleased) to";
/** "They'll be happy to help" offers nothing. */
const OWN_VOICE = String.raw`(?:^|[,;:—–-] ?(?:and )?|\b(?:i|we|our \w+)(?:'\w+| would| will| am| are| is) (?:\w+ )?)`;

const OPENER = new RegExp(
  `^${anyOf(
    `(?:sure(?: thing)?|certainly|of course|absolutely|definitely|okay|ok|alright|all right|got it|no problem|gladly|great|perfect|excellent|awesome|understood|ah|oh|well)${ALONE}`,
    `(?:(?:that|this)(?:'s| is) |what )?(?:such )?(?:an? )?(?:really |very )?${PRAISE} (?:question|point|idea|catch|observation|choice|topic)s?(?:${ALONE}|(?= (?:about|to ask|and)\\b))`,
    `${I_AM_GLAD} \\w+`,
    "i(?:'d| would) love to \\w+",
    "i(?:'m| am) (?:so )?glad you asked",
    "i can (?:certainly |definitely |absolutely )?(?:help|assist) (?:you|with)",
    "thank(?:s| you)(?: so much)? for (?:asking|reaching out|sharing|(?:the|your) (?:\\w+ )?(?:question|message))",
    "you(?:'re| are) (?:absolutely|completely|totally|quite) (?:right|correct)",
    "let(?: me|'s) (?:explain|help|dive|break (?:this|that|it) down|walk (?:you )?through|take a look)",
    "as an ai\\b",
    `(?:claro(?: que s[ií])?|por supuesto|desde luego|bien s[uû]r|certainement|absolument|avec plaisir|nat[uü]rlich|selbstverst[aä]ndlich|gerne?|klar|com certeza|certamente|конечно|разумеется|当然(?:可以|了)?|好的|没问题|もちろん(?:です)?|かしこまりました|承知(?:いた)?しました|물론(?:입니다|이죠|이에요))${ALONE}`,
    "(?:buena|excelente|gran|boa|ótima) pe?r[eg]+unta|(?:bonne|excellente) question|gute frage|(?:хороший|отличный) вопрос",
    "(?:这是一?个)?(?:很|非常)?好的?问题|(?:良い|いい|素晴らしい)ご?質問|좋은 질문",
  )}`,
);

const CLOSER = new RegExp(
  anyOf(
    "\\blet me know\\b",
    "\\bhope (?:that )?(?:this|that|it|these)(?: \\w+){0,2} (?:helps?|helped|helpful|useful|clarifies|answers|clears)\\b",
    "\\b(?:feel free|(?:don't|do not) hesitate) to (?:ask|reach out|contact (?:me|us)|get in touch|share|tell me|follow up)",
    "\\bif you (?:have|need) (?:any )?(?:(?:more|other|further|additional) )?(?:questions|help|assistance|clarification)\\b(?! with\\b[^,]*, (?!i\\b|just|please))",
    "\\b(?:is there )?anything else (?:i can|you(?:'d| would)? (?:like|need|want))",
    "\\b(?:would you like|do you want|do you need) (?:me to|more|to (?:know|learn|hear) more|to (?:delve|dive|go) deeper|help|further|any (?:more|other|further)|an example)",
    "^(?:want|need) me to\\b|^(?:shall|should) i\\b",
    "\\bif you(?:'d| would)? (?:like|want|wish|prefer),? i (?:can|could)\\b",
    "\\bi (?:can|could) .{1,120} if you(?:'d| would)? (?:like|want|wish)\\b",
    `${OWN_VOICE}(?:be |always |more than |very )*(?:happy|glad|delighted|pleased) to (?:help|assist|elaborate|explain|provide|expand|answer)`,
    "\\bi(?:'m| am) (?:always )?here (?:to help|if you)|\\bjust (?:ask|say the word)\\b",
    "\\b(?:how|what)(?: else)? (?:can|may) i (?:help|assist|do for)",
    "^(?:does|did) (?:this|that) (?:help|make sense|answer)|^happy \\w+ing\\b|^good luck\\b",
    "espero que (?:esto |isso )?(?:te |le |lhe )?(?:ayude|sirva|haya ayudado|ajude)|no dudes? en (?:pregunt|consult)|av[ií]same si",
    "j'espère que (?:cela|ça) (?:vous |t')|n'hésitez? pas à (?:me |demander|poser)",
    "ich hoffe,? (?:das|dies) hilft|lass(?:en sie)? (?:es )?mich wissen|не стесняйтесь|надеюсь,? это поможет|дайте (?:мне )?знать",
    "希望.{0,12}(?:帮助|帮到)|如果?(?:你|您)?还?有(?:任何|其他|更多){1,2}(?:问题|疑问)|请随时(?:告诉|提问|联系)",
    "お役に立てれば|参考になれば|お気軽に(?:お|ご|聞)|도움이 되(?:었|셨|길|기를)|언제든지? (?:물어|말씀|문의)",
  ),
);

/** An offer is often followed by a wish or a sign-off. */
const LAST_SENTENCES = 2;
const LONGEST_SENTENCE = 400;

export function stockOpener(options: Options): Check<Options> {
  return stockPhrase(options, OPENER, "start");
}

export function closingOffer(options: Options): Check<Options> {
  return stockPhrase(options, CLOSER, "end");
}

function stockPhrase({ also = [], allow = [] }: Options, pattern: RegExp, edge: "start" | "end"): Check<Options> {
  const [added, allowed] = [also.map(String).map(toPhrase), allow.map(String).map(toPhrase)];
  return (reply) => {
    const prose = passageOf(reply);
    const sentences = edge === "start" ? prose.sentences.slice(0, 1) : closingSentences(reply);
    const stock = [
      ...sentences.flatMap((sentence) => matchIn(prose, sentence, pattern)),
      ...added
        .flatMap((phrase) => findPhrase(prose, phrase, edge === "start" ? edge : undefined))
        .filter((span) => sentences.some((sentence) => overlap(sentence, span))),
    ];
    const excused = allowed.flatMap((phrase) => findPhrase(prose, phrase));
    const found = stock.find((span) => !excused.some((other) => overlap(span, other)));
    if (!found) return { pass: true, value: 0 };
    if (edge === "start") return offence(prose, found, 1, "opens with");
    return { ...offence(prose, sentences.find((s) => overlap(s, found)) ?? found, 1, "closes with"), final: false };
  };
}

/** The last sentences and, where a list ends the reply, the one that leads into it: "Would you like me to:". */
function closingSentences(reply: Reply): Span[] {
  const { prose, outline } = documentOf(reply);
  const last = prose.sentences.slice(-LAST_SENTENCES);
  const [list, final] = [outline.elements.list.at(-1), last.at(-1)];
  if (!list || !final || prose.inSource(final)[0] >= list[1]) return last;
  const lead = prose.sentences.findLast((sentence) => prose.inSource(sentence)[0] < list[0]);
  return lead ? [lead, ...last] : last;
}

function matchIn(prose: Passage, [from, to]: Span, pattern: RegExp): Span[] {
  const start = firstWordCharacter(prose.text, from, to);
  const match = pattern.exec(prose.folded.slice(start, Math.min(to, start + LONGEST_SENTENCE)));
  return match ? [[start + match.index, start + match.index + match[0].length]] : [];
}

function overlap(a: Span, b: Span): boolean {
  return a[0] < b[1] && b[0] < a[1];
}
