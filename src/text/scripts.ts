/** Han and kana share one entry, since Japanese mixes them. `weight` is about how many Latin letters a character is worth. */
const SCRIPTS = [
  {
    name: "Latin",
    languages:
      "az bs ca cs da de en es et eu fi fr hr hu id is it lt lv ms nb nl nn no pl pt ro sk sl sq sv sw tl tr vi yo",
  },
  { name: "Han", languages: "ja zh", weight: 4, also: String.raw`\p{sc=Hiragana}\p{sc=Katakana}ー` },
  { name: "Hangul", languages: "ko", weight: 3 },
  { name: "Cyrillic", languages: "be bg ru sr uk" },
  { name: "Arabic", languages: "ar fa ku ur" },
  { name: "Devanagari", languages: "hi mr ne" },
  { name: "Armenian", languages: "hy" },
  { name: "Bengali", languages: "bn" },
  { name: "Ethiopic", languages: "am", weight: 2 },
  { name: "Georgian", languages: "ka" },
  { name: "Greek", languages: "el" },
  { name: "Gujarati", languages: "gu" },
  { name: "Gurmukhi", languages: "pa" },
  { name: "Hebrew", languages: "he" },
  { name: "Kannada", languages: "kn" },
  { name: "Khmer", languages: "km" },
  { name: "Lao", languages: "lo" },
  { name: "Malayalam", languages: "ml" },
  { name: "Myanmar", languages: "my" },
  { name: "Oriya", languages: "or" },
  { name: "Sinhala", languages: "si" },
  { name: "Tamil", languages: "ta" },
  { name: "Telugu", languages: "te" },
  { name: "Thai", languages: "th" },
];

export interface Script {
  name: string;
  languages: readonly string[];
  weight: number;
  /** Its characters, to go between the brackets of a regular expression. */
  characters: string;
}

export const WRITING_SYSTEMS: readonly Script[] = SCRIPTS.map(({ name, languages, weight = 1, also = "" }) => ({
  name,
  languages: languages.split(" "),
  weight,
  characters: String.raw`\p{sc=${name}}${also}`,
}));

/** The ISO 639-1 codes of the languages that can be told. */
export const LANGUAGES: readonly string[] = WRITING_SYSTEMS.flatMap((script) => script.languages).sort();

/** In English, for an ISO 639-1 code or the name of a script. Kept apart from the detector, whose model is slow to load. */
export function languageName(code: string): string {
  return code.length === 2 ? (new Intl.DisplayNames("en", { type: "language" }).of(code) ?? code) : `${code} script`;
}
