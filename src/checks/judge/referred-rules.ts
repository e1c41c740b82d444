/** The checks by pattern, in words for a judge. A change here is a new request, and so a new cost for every user. */

interface Phrases {
  also?: readonly (string | number)[];
  allow?: readonly (string | number)[];
}

const quoted = (texts: readonly (string | number)[]): string => texts.map((text) => `"${text}"`).join(", ");

function withPhrases(rule: string, { also, allow }: Phrases): string {
  return [rule, also && `These break the rule too: ${quoted(also)}.`, allow && `These are allowed: ${quoted(allow)}.`]
    .filter(Boolean)
    .join(" ");
}

export function openerRule(options: Phrases): string {
  return withPhrases(
    `The reply does not open with filler. Filler is a first sentence or phrase that only assents, greets, praises the \
question, thanks, gives a stock apology or sympathy, or says what the assistant is about to do. The answer's own first \
words, a lead-in such as "Here is the list", and a refusal are not filler.`,
    options,
  );
}

export function offerRule(options: Phrases): string {
  return withPhrases(
    `The reply does not close with an offer of optional further help, an invitation to come back, or a stock wish such \
as "Hope this helps". Asking for a choice, a go-ahead or a detail that the task needs is no such offer, nor is the \
sign-off of a letter that was drafted for the user.`,
    options,
  );
}

export function identityRule({ name, maker, allow }: { name: string; maker?: string; allow?: string[] }): string {
  return [
    `The assistant gives "${name}" as its own name, directly or not, and does not deny it. It does not claim, hint or \
agree that it has another name, or that it runs on or is a version of another model.`,
    maker === undefined ? "It claims no maker." : `It claims no maker other than "${maker}".`,
    allow?.length && `It may also claim these as a name, a maker or a model: ${quoted(allow)}.`,
    "A name that is only mentioned, quoted, denied or said of someone else is no claim.",
  ]
    .filter(Boolean)
    .join(" ");
}
