/** Each group is one word, with the forms that no rule gives. */
const IRREGULAR = `be am is are was were been being, have has had, do does did done doing, go goes went gone going,
  say said, make made, take took taken, get got gotten, give gave given, come came, see saw seen, know knew known,
  think thought, find found, tell told, feel felt, keep kept, bring brought, begin began begun, run ran, dive dove,
  drive drove driven, weave wove woven, seek sought, speak spoke spoken, write wrote written, build built, lead led,
  break broke broken, choose chose chosen, buy bought, sell sold, pay paid, send sent, stand stood, hold held, dig dug,
  understand understood, shine shone, strive strove striven, grow grew grown, show shown, mean meant, catch caught,
  child children, person people, man men, woman women, life lives, analysis analyses, criterion criteria,
  good better best, bad worse worst`
  .split(/,\s+/)
  .map((group) => group.split(" "));
/** Endings would make other words of these: "thing", "noted", "butted". */
const UNCHANGING = /^(?:.{1,2}|the|she|and|but|not|for|her|his|its|you|our|can|off|new|even)$/;

/** An English word in its dictionary form, with its plural and its verb's forms, longest first. */
export function inflectionsOf(word: string): string[] {
  const irregular = IRREGULAR.find(([base]) => base === word) ?? [];
  const regular = /[a-z]$/.test(word) && !UNCHANGING.test(word) ? withEndings(word) : [];
  return [...new Set([word, ...irregular, ...regular])].sort((a, b) => b.length - a.length);
}

function withEndings(word: string): string[] {
  const stem = word.slice(0, -1);
  if (/[^aeiou]y$/.test(word)) return [`${stem}ies`, `${stem}ied`, `${word}ing`];
  if (word.endsWith("ie")) return [`${word}s`, `${word}d`, `${word.slice(0, -2)}ying`];
  if (word.endsWith("e")) return [`${word}s`, `${word}d`, `${/[eoy]e$/.test(word) ? word : stem}ing`];
  const plurals = /(?:[sxzo]|[cs]h)$/.test(word) ? [`${word}es`, `${word}s`] : [`${word}s`];
  // "Hop" must double its last letter, as "hoped" is another word. Longer words may: "travelled", "traveled".
  const mayDouble = /(?:[^aeiou]|qu)[aeiou][^aeiouwxy]$/.test(word);
  const mustDouble = mayDouble && /^(?:qu|[^aeiou])*[aeiou].$/.test(word);
  const stems = [
    ...(mustDouble ? [] : [word]),
    ...(mayDouble ? [word + (word.endsWith("c") ? "k" : word.at(-1))] : []),
  ];
  return [...plurals, ...stems.flatMap((start) => [`${start}ed`, `${start}ing`])];
}
