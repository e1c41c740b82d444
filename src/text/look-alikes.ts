import type { Edit } from "./markdown/types.js";

const PLAIN_FORMS: readonly (readonly [forms: string, plain: string])[] = [
  ["‘’‚‛ʼ´′＇", "'"],
  ["“”„‟″", '"'],
  ["‐‑‒−", "-"],
  ["ς", "σ"],
];

/** Lower case with straight quotes and narrow letters, and as long as the original: "İ" is the one capital that would grow. */
export function fold(text: string): string {
  return text
    .replaceAll("İ", "i")
    .toLowerCase()
    .replace(/[ａ-ｚ０-９]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[‘’‚‛ʼ´′＇“”„‟″‐‑‒−ς]/g, (form) => PLAIN_FORMS.find(([forms]) => forms.includes(form))?.[1] ?? form);
}

/** What takes no room, such as a soft hyphen; a ligature; a mathematical letter; or a word with Greek or Cyrillic in it. */
const DISGUISE =
  /(\p{DI}+)|[ﬀ-ﬆ\u{1d400}-\u{1d7ff}]|(?<=[a-z])[\u0391-\u051d]+|(?<![\u0391-\u051d])[\u0391-\u051d]+(?=[a-z])/giu;
const MAY_BE_DISGUISED = /[^\0-\xac\xae-\u02ff\u2010-\u2027]/;
const BORROWED = "аеорсухіјѕԁһԛԝАВЕКМНОРСТХІЈЅονιΑΒΕΖΗΙΚΜΝΟΡΤΥΧ";
const LATIN = "aeopcyxijsdhqwABEKMHOPCTXIJSoviABEZHIKMNOPTYX";

/** The edits that make a text what it looks like. */
export function findDisguises(text: string): Edit[] {
  if (!MAY_BE_DISGUISED.test(text)) return [];
  return Array.from(text.matchAll(DISGUISE)).flatMap(({ 0: found, 1: invisible, index }) => {
    const letters = invisible ? [] : [...found.normalize("NFKC")];
    const plain = letters.map((letter) => LATIN[BORROWED.indexOf(letter)] ?? letter).join("");
    // In "Dockerом" the ending is Russian, and only some of its letters look Latin.
    return /^[a-z\d]*$/i.test(plain) ? [{ start: index, end: index + found.length, text: plain }] : [];
  });
}
