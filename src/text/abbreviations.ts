const setOf = (words: string): ReadonlySet<string> => new Set(words.split(" "));

/** Something always follows these. Titles keep their capital, since "5 ms." and "the next gen." end sentences. */
const LEADING = setOf(
  "Mr Mrs Ms Mx Dr Dra Prof Rev Hon Gen Col Capt Lt Sgt Sen Gov Pres Mt Sra Srta Mme Mlle Hr Fr " +
    "e.g E.g i.e I.e vs Vs cf Cf viz approx Approx incl excl esp P.S P.P.S z.B d.h bzw ggf vgl evtl inkl p.ej ej " +
    "т.е т.к напр ул им",
);
const BEFORE_NUMBERS = setOf(
  "no nos nr fig figs eq vol ch sec art p pp pg ca c v ver ext tel est ref op pág núm стр рис " +
    "jan feb mar apr jun jul aug sep sept oct nov dec",
);
/** These end a sentence when a capital follows. */
const CLOSING = setOf("etc usw т.д т.п др г гг руб min max sec hr hrs ft lb lbs oz tsp tbsp misc avg dept govt al");
/** These, initials and dotted capitals such as "U.S." often come before a name, so a capital is not enough. */
const IN_NAMES = setOf("Inc Ltd Co Corp Bros Jr Sr St Ave Blvd Rd Dept Univ Ph.D");
const SENTENCE_STARTS = setOf(
  "A After All Also An And As At Because Before Both But By Call Can Check Do Does Don Each For He Her Here His How " +
    "However I If In It Its Let Many Most My Next No Not Now On Once One Otherwise Our Please See She So Some " +
    "That The Their Then There These They This Those To Try Use We What When Where Which While Who Why With Yes You Your",
);
/** In German a full stop makes an ordinal: "am 3. Oktober". */
const AFTER_ORDINALS = setOf(
  "Januar Februar März April Mai Juni Juli August September Oktober November Dezember Jahrhundert Jahrhunderts",
);
/** A capital after one of these is a label, as in "plan B", and no one's initial. */
const BEFORE_LABELS = setOf(
  "answer appendix choice class column drive grade group is option part plan point step team type variant vitamin",
);
const DOTTED = /^(?:\p{L}\.)+\p{L}$|^\p{Lu}$/u;

/** Whether the full stop between two words ends a sentence. `earlier` gives the word before those. */
export function stopEndsSentence(before: string, after: string, earlier: () => string): boolean {
  if (LEADING.has(before)) return false;
  const lower = before.toLowerCase();
  if (BEFORE_NUMBERS.has(lower) && /^\d/.test(after)) return false;
  if (CLOSING.has(lower)) return !/^[\p{Ll}\d]/u.test(after);
  if (/^[A-Z]$/.test(before) && /^\p{Lu}./u.test(after) && isLabel(before, earlier())) return true;
  if (IN_NAMES.has(before) || DOTTED.test(before)) return SENTENCE_STARTS.has(after);
  if (before === "z" && after === "B") return false;
  return !(AFTER_ORDINALS.has(after) && /^\d\d?$/.test(before));
}

function isLabel(letter: string, earlier: string): boolean {
  return BEFORE_LABELS.has(earlier.toLowerCase()) || (letter === "I" && /^\p{Ll}/u.test(earlier));
}
