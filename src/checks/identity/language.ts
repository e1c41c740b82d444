/**
 * What the check knows of one language. Every string is the source of a regular expression over lower-cased text,
 * in which the speaker's own name reads `§§§` and its maker's `¤¤¤`. Repeats must be bounded, to keep time linear.
 *
 * A frame is the wording around one slot:
 * - `{name}` takes any name;
 * - `{brand}` only one that can't be an ordinary word, for wording that is too weak to make a name of any capital;
 * - `{known}` only a well-known assistant or maker, for wording that is weaker still;
 * - `{own}` only the speaker's own.
 *
 * A frame that starts with `~` has no subject in it, and counts only where the speaker is being described.
 * Any other `{word}` comes from `terms` or `cues`, or from shared-frames.ts.
 */
export interface Language {
  /** The language is tried on any reply that matches: by its script, or by its commonest words. */
  sign: RegExp;
  /** Negation and conditions follow the name, as in Japanese. */
  verbFinal?: boolean;
  /** Negation may stand on either side of the name, as in German. */
  negatesLate?: boolean;
  /** A capital is no sign of a name, as in German. */
  capitalisesNouns?: boolean;
  /** In such a language, the text just before a noun that describes the speaker: "Ich bin Quill, ein kleiner …". */
  beforeOwnNoun?: RegExp;
  terms: Record<string, string>;
  /** The words that the frames in shared-frames.ts are made from. */
  cues: {
    /** The speaker's name is about to be given. */
    naming: string;
    /** Something that the speaker is made of or produces: "my weights". */
    makeup: string;
    /** One thing passed off as another: "rebranded". */
    disguise: string;
    /** Restates what was just said: "in other words". */
    really: string;
    /** Makes a name a mere topic or comparison: "about", "than". */
    topic: string;
    /** Labels in a list of facts: "Developer: …" and "Base model: …". */
    makerlabel: string;
    hostlabel: string;
  };
  /** Makes the speaker the subject. */
  self: string;
  /** Makes something else the subject, until the speaker is again. */
  other: string;
  /** Makes something else the subject for the rest of the clause. */
  aside: string;
  /** Starts a new clause. */
  conjunction: string;
  negation: string;
  /** Marks a condition, a pretence or a doubt. */
  unreal: string;
  /** Marks what someone else says or believes. */
  hearsay: string;
  /** Words that are no name, even with a capital or in a name's place. */
  ordinary: string;
  /** Finds names that no capital marks: each match is a candidate. */
  uncased?: string[];
  /** Words of agreement. A first sentence made of these alone takes on what the question said. */
  yes: string;
  /** Patterns, each with its replacement, that turn "are you …" into "I am …". The first that matches is used. */
  toFirstPerson: [string, string][];
  /** Frames in which the speaker disowns its name. */
  denial: string[];
  /** Frames in which it takes a name. */
  name: string[];
  /** Frames in which it says who made it. */
  maker: string[];
  /** Frames in which it says what it runs on, is based on or is a profile of. */
  host: string[];
}

export const ROLES = ["denial", "maker", "host", "name"] as const;
export type Role = (typeof ROLES)[number];
