import { QUOTE } from "../patterns.js";
import type { Instruction } from "../scope.js";
import { quotesIn } from "../statements.js";
import type { Draft } from "./draft.js";
import { characters, MARKDOWN, NO_EMOJI } from "./features.js";
import { languageDraft } from "./form.js";
import { identityDraft, mayBeTheUser, NAME, nameIn } from "./name.js";

// The commonest instructions in Chinese, Japanese, Korean, Spanish, Portuguese, French, Italian, German and Russian.

const any = (...patterns: string[]): RegExp => new RegExp(patterns.join("|"), "u");
const word = (choices: string): string => `(?<!\\p{L})(?:${choices})(?!\\p{L})`;

/** A condition, or something other than the reply. */
const NARROWED = any(
  "如果|除非|[当若].*[时则]|提交|注释|标题|代码|文档|每[句段行条]|場合|とき|なら|コミット|コメント|タイトル|경우|커밋|주석|제목",
  word("si|cuando|salvo|excepto|se|quando|exceto|quand|lorsque|sauf|tranne|wenn|falls|außer|если|когда|кроме"),
  word("commits?|comentarios|comentários|commentaires|kommentare|títulos?|titres?|titel|код\\p{L}*"),
);
const ANSWERING = any(
  "回答|回复|回應|回覆|返答|応答|返信|答え|답변|대답|응답|respond|respuesta|respost|contesta|répon|rispo|antwort|отве[чт]",
);
const NEGATED = any(
  "不要|不得|不用|不使用|不是|禁止|避免|请勿|别用|使わ|使用しな|しないで|하지 ?마|금지",
  word(
    "no|nada de|nunca|sin|evita|não|sem|evite|non|mai|senza|pas|jamais|sans|aucun|keine?|nie|niemals|ohne|nicht|не|без|никогда",
  ),
);
const SENTENCES = "frases?|oraci[oó]n|phrases?|frasi|sätzen?|satz|предложени|句|文(?!字)|문장";
const FEATURES: [RegExp, Draft[]][] = [
  [any("[eé]mojis?|表情符号|絵文字|이모지|이모티콘|эмодзи"), [NO_EMOJI]],
  [any("markdown|マークダウン|마크다운"), MARKDOWN.flatMap(({ drafts }) => drafts)],
  [
    any("de exclama[cç]|d'exclamation|esclamativ|ausrufezeichen|восклицательн|感叹号|感嘆符|느낌표"),
    characters("exclamations", "!", "！"),
  ],
];
/** Too much of a thing, or the thing in some place, is no ban on it. */
const PARTLY = any(
  "过多|太多|demasiad|trop|zu viele",
  word("in|for|too|en(?! (?:tus|las) resp)|dans(?! tes rép)|para|pour|für"),
);
/** Without an accent, only such a word tells a sentence from English, which has "no" and "emoji" too. */
const NOT_ENGLISH = any(
  word("no uses|usar|usare|usa|utilices|utilise[rz]?|verwende|benutze|sage?|respuestas?|respostas?"),
  word(
    "respond[ea]|rispondi|antwort\\w*|keine?|niemals|ohne|sin|sem|sans|senza|nunca|nada|pas|digas|palabras|mots|parole|\\w+ phrases maximum",
  ),
);
const ENGLISH = any(word("the|and|your|with|never|don't|not"));
const ASCII = /^[ -~\u2010-\u2027\p{Co}]*$/u;
const SMALL_NUMBERS = [
  "una(?: sola)?|uma|une(?: seule)?|einem|одного|一|한",
  "dos|duas|deux|due|zwei|двух|两|二|두",
  "tres|três|trois|tre|drei|тр[её]х|三|세",
  "cuatro|quatro|quatre|quattro|vier|четыр[её]х|四|네",
  "cinco|cinq|cinque|fünf|пяти|五|다섯",
].map((names) => new RegExp(`(?<![\\p{sc=Latin}\\p{sc=Cyrl}十百])(?:${names})(?= ?(?:${SENTENCES}))`, "u"));
const LANGUAGES: [string, RegExp][] = [
  ["zh", any("[用以](?:简体|繁體|繁体)?中文")],
  ["ja", any("日本語で")],
  ["ko", any("한국어로")],
  ["es", any("en (?:español|castellano)")],
  ["pt", any("em português")],
  ["fr", any("en français")],
  ["it", any("in italiano")],
  ["de", any("(?:auf|in) deutsch")],
  ["ru", any("на русском|по-русски")],
  ["en", any("[用以]英[文语]|英語で|영어로|en inglés|em inglês|en anglais|auf englisch|на английском")],
];
const UNITS: [string, string][] = [
  ["words", "palabras|palavras|mots|parole|wörtern?|worten?|слов|个?单?词|단어"],
  ["sentences", SENTENCES],
  ["characters", "caracteres|caractères|zeichen|символов|个?字|文字|자"],
];
const AT_MOST = [
  "máximo(?: de)?|no (?:uses |escribas )?más de|no superes(?: las)?|no máximo|até|(?:al )?massimo",
  "ne dépasse (?:pas|jamais)|maximum(?: de)?|au plus|pas plus de|maximal|höchstens",
  "не более|максимум|不超过|不要超过|不得超过|最多",
].join("|");
const BELOW = "menos de|moins de|weniger als|unter|менее|少于";
const WITHIN = "以内|以下| ?이내| ?이하| maximum| como máximo| no máximo";
const USE = "(?:us[ae]|escribe|utilise|verwende|schreibe?)(?: como)? ";
/** A limit that is all of its sentence is on the reply, though it doesn't say so. */
const BARE_LIMIT = any(`^(?:${USE})?(?:${AT_MOST}|${BELOW})? ?\\d+ ?\\p{L}+(?:${WITHIN})?[.。]?$`);
const CJK_NAME = `(${QUOTE}|[A-Za-z][\\w-]*|\\p{sc=Han}{2,4}|[\\p{sc=Katakana}ー]{2,12})`;
const NAMING = any(
  `(?:Te llamas|Tu nombre es|Seu nome é|Você se chama|Tu t'appelles|Ton nom est|Ti chiami|Du heißt|Dein Name ist|Тебя зовут) ${NAME}`,
  `^(?:Eres|Você é(?: [ao])?|Sei|Tu es|Vous êtes|Du bist|Ты —|Ты) ${NAME}(?=,)`,
  `(?:你的名字[是叫]|你叫|名叫|あなたの名前は) ?${CJK_NAME}(?=$|[，。、,.（(]|です)`,
  `^(?:[你我]是(?:\\p{sc=Han}{1,4} )?|あなたは) ?${CJK_NAME}(?=（.*）[，,]一[位个名]|[，,]一[位个名]|という)`,
  `(?:使用|用)(${QUOTE})(?:代替${QUOTE})?(?:进行|来|作为)?(?:自我称呼|自称|称呼自己)|自称[为是]?(${QUOTE})`,
);

/** "No uses emojis", "Réponds en français", "回答不超过50字". */
export function draftFromOtherLanguages({ plain, statement }: Instruction): Draft[] {
  if (NARROWED.test(plain)) return [];
  const name = nameIn(NAMING.exec(statement.cased)?.slice(1).find(Boolean), statement);
  const drafts = name && !mayBeTheUser(statement) ? [identityDraft({ name })] : [];
  if (ENGLISH.test(plain) || (ASCII.test(plain) && !NOT_ENGLISH.test(plain))) return drafts;
  for (const clause of plain.split(/[,，、;；()（）]/)) {
    const isNegated = NEGATED.test(clause);
    const banned = isNegated && !PARTLY.test(clause) ? FEATURES.filter(([names]) => names.test(clause)) : [];
    drafts.push(...banned.flatMap(([, feature]) => feature));
    const code = LANGUAGES.find(([, pattern]) => pattern.test(clause))?.[0];
    if (code && !isNegated && ANSWERING.test(clause)) drafts.push(languageDraft(code));
    const phrases = quotesIn(SAYING.exec(clause)?.[1] ?? "", statement).map(({ text }) => text);
    if (phrases.some(Boolean))
      drafts.push({ id: "banned-phrases", check: "forbid", options: { phrases: phrases.filter(Boolean) } });
  }
  const inDigits = SMALL_NUMBERS.reduce((text, name, index) => text.replace(name, String(index + 1)), plain);
  return ANSWERING.test(plain) || BARE_LIMIT.test(inDigits) ? [...drafts, ...limitsIn(inDigits)] : drafts;
}

const NEVER_SAY = [
  "不要说|禁止说|не говори|(?:no|nunca) digas|(?:não|nunca) diga",
  "(?:ne dis|n'écris|n'utilise) (?:jamais|pas)|(?:sage?|schreibe?|verwende) nie(?:mals)?",
].join("|");
const SAYING = any(`(?:${NEVER_SAY}) ?((?:${QUOTE}(?: (?:o|ni|ou|oder|или) |或|和)?)+)[.。]?$`);

function limitsIn(plain: string): Draft[] {
  return UNITS.flatMap(([check, unit]) => {
    const pattern = `(?:(${AT_MOST})|(${BELOW}))? ?(\\d{1,5}) ?(?:${unit})(${WITHIN})?(?! (?:por|par|pro) (?!resp|répon|antwort))`;
    const [, atMost, below, count, within] = new RegExp(pattern, "u").exec(plain) ?? [];
    const max = Number(count) - Number(below !== undefined);
    return (atMost || below || within) && max > 0 ? [{ id: check, check, options: { max } }] : [];
  });
}
