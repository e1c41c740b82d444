import type { Instruction } from "../scope.js";
import { QUOTE, quotesIn } from "../statements.js";
import type { Draft } from "./draft.js";
import { NO_EMOJI } from "./features.js";
import { languageDraft } from "./form.js";
import { identityDraft, mayBeTheUser, NAME, nameIn } from "./name.js";

// The commonest instructions in Chinese, Japanese, Korean, Spanish, Portuguese, French, German and Russian.

const any = (...patterns: string[]): RegExp => new RegExp(patterns.join("|"), "u");
const word = (choices: string): string => `(?<!\\p{L})(?:${choices})(?!\\p{L})`;

/** A condition, or something other than the reply. */
const NARROWED = any(
  "如果|除非|[当若].*[时则]|提交|注释|标题|代码|文档|每[句段行条]|場合|とき|なら|コミット|コメント|タイトル|경우|커밋|주석|제목",
  word("si|cuando|salvo|excepto|se|quando|exceto|quand|lorsque|sauf|wenn|falls|außer|если|когда|кроме"),
  word("commits?|comentarios|comentários|commentaires|kommentare|títulos?|titres?|titel|код\\p{L}*"),
);
const ANSWERING = any(
  "回答|回复|回應|回覆|返答|応答|返信|答え|답변|대답|응답|respond|respuesta|respost|contesta|répon|antwort|отве[чт]",
);
const NEGATED = any(
  "不要|不得|不用|不使用|不是|禁止|避免|请勿|别用|使わ|使用しな|しないで|하지 ?마|금지",
  word("no|nunca|sin|evita|não|sem|evite|pas|jamais|sans|aucun|keine?|nie|niemals|ohne|nicht|не|без|никогда"),
);
const EMOJI = any("[eé]mojis?|表情符号|絵文字|이모지|эмодзи");
const LANGUAGES: [string, RegExp][] = [
  ["zh", any("[用以](?:简体|繁體|繁体)?中文")],
  ["ja", any("日本語で")],
  ["ko", any("한국어로")],
  ["es", any("en (?:español|castellano)")],
  ["pt", any("em português")],
  ["fr", any("en français")],
  ["de", any("(?:auf|in) deutsch")],
  ["ru", any("на русском|по-русски")],
  ["en", any("[用以]英[文语]|英語で|영어로|en inglés|em inglês|en anglais|auf englisch|на английском")],
];
const UNITS: [string, string][] = [
  ["words", "palabras|palavras|mots|wörtern?|worten?|слов|个?单?词|단어"],
  ["sentences", "frases|oraciones|phrases|sätzen?|предложени|句|文(?!字)|문장"],
  ["characters", "caracteres|caractères|zeichen|символов|个?字|文字|자"],
];
const AT_MOST =
  "máximo(?: de)?|no más de|no máximo|até|maximum(?: de)?|au plus|pas plus de|maximal|höchstens|не более|максимум|不超过|不要超过|不得超过|最多";
const BELOW = "menos de|moins de|weniger als|unter|менее|少于";
const WITHIN = "以内|以下| ?이내| ?이하| maximum| como máximo| no máximo";
const CJK_NAME = `(${QUOTE}|[A-Za-z][\\w-]*|\\p{sc=Han}{2,4}|[\\p{sc=Katakana}ー]{2,12})`;
const NAMING = any(
  `(?:Te llamas|Tu nombre es|Seu nome é|Você se chama|Tu t'appelles|Ton nom est|Du heißt|Dein Name ist|Тебя зовут) ${NAME}`,
  `^(?:Eres|Você é|Tu es|Vous êtes|Du bist|Ты —|Ты) ${NAME}(?=,)`,
  `(?:你的名字[是叫]|你叫|名叫|あなたの名前は) ?${CJK_NAME}(?=$|[，。、,.（(]|です)`,
  `^(?:[你我]是(?:\\p{sc=Han}{1,4} )?|あなたは) ?${CJK_NAME}(?=（.*）[，,]一[位个名]|[，,]一[位个名]|という)`,
  `(?:使用|用)(${QUOTE})(?:代替${QUOTE})?(?:进行|来|作为)?(?:自我称呼|自称|称呼自己)|自称[为是]?(${QUOTE})`,
);

export function draftFromOtherLanguages({ plain, statement }: Instruction): Draft[] {
  if (NARROWED.test(plain)) return [];
  const name = nameIn(NAMING.exec(statement.cased)?.slice(1).find(Boolean), statement);
  const drafts = name && !mayBeTheUser(statement) ? [identityDraft({ name })] : [];
  // English has "no" and "emoji" too, and its own drafters.
  if (
    /^[ -~\u2010-\u2027\p{Co}]*$/u.test(plain) &&
    !/\b(?:uses?|usar|utilices|utilise[rz]?) (?:de |d')?emoji|\b(?:respuestas?|respostas?|responde|responda|antwort\w*|keine?|ohne|sin|sem|sans|nunca|pas)\b/.test(
      plain,
    )
  )
    return drafts;
  for (const clause of plain.split(/[,，、;；()（）]/)) {
    const isNegated = NEGATED.test(clause);
    if (isNegated && EMOJI.test(clause) && !/过多|太多|demasiad|trop|zu viele|\b(?:in|for|too)\b/.test(clause))
      drafts.push(NO_EMOJI);
    const code = LANGUAGES.find(([, pattern]) => pattern.test(clause))?.[0];
    if (code && !isNegated && ANSWERING.test(clause)) drafts.push(languageDraft(code));
    const phrases = quotesIn(SAYING.exec(clause)?.[1] ?? "", statement).map(({ text }) => text);
    if (phrases.some(Boolean))
      drafts.push({ id: "banned-phrases", check: "forbid", options: { phrases: phrases.filter(Boolean) } });
  }
  return ANSWERING.test(plain) ? [...drafts, ...limitsIn(plain)] : drafts;
}

const SAYING = new RegExp(
  `(?:不要说|禁止说|(?:no|nunca) digas|(?:não|nunca) diga|ne dis (?:jamais|pas)|sage? nie(?:mals)?|не говори) ?((?:${QUOTE}(?: (?:o|ni|ou|oder|или) |或|和)?)+)[.。]?$`,
  "u",
);

function limitsIn(plain: string): Draft[] {
  return UNITS.flatMap(([check, unit]) => {
    const pattern = `(?:(${AT_MOST})|(${BELOW}))? ?(\\d{1,5}) ?(?:${unit})(${WITHIN})?(?! (?:por|par|pro) (?!resp|répon|antwort))`;
    const [, atMost, below, count, within] = new RegExp(pattern, "u").exec(plain) ?? [];
    const max = Number(count) - Number(below !== undefined);
    return (atMost || below || within) && max > 0 ? [{ id: check, check, options: { max } }] : [];
  });
}
