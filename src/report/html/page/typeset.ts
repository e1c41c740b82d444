/** A name in quotation marks is the user's own text, so each pattern here takes it whole and looks only around it. */
const PLAIN_SIGNS = /"([^"]*)"|(?<=[ (])-(?=\$?\d)|(?<=\w)'|(?<=\d) (?=K?B\b)/g;
const FINE_SIGNS: Record<string, string> = { "-": "−", "'": "’", " ": "\u00a0" };
const CLAIM = /^((?:"[^"]*"|[^"])+?)(?: \(([^()"]*(?:interval|likely)[^()"]*)\)|\. (?=[A-Z]))/;

/** A sentence that was written for a terminal, with real quotation marks and minus signs, and sizes kept whole. */
export function typeset(sentence: string): string {
  return sentence.replace(PLAIN_SIGNS, (sign, name) => FINE_SIGNS[sign] ?? `“${name}”`);
}

/** What a finding claims, apart from the figures and remarks that follow. */
export function splitClaim(finding: string): [claim: string, support: string] {
  const [matched, claim, figures = ""] = CLAIM.exec(finding) ?? [];
  if (!matched) return [finding, ""];
  return [`${claim}.`, figures.replace(/; (.*)/, " ($1)") + finding.slice(matched.length)];
}
