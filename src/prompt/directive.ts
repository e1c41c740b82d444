/** What a user's input asks of the saved state. `unclear` is a directive that has to be put again. */
export type Directive =
  | { action: "set premise" | "change premise to"; value: string }
  | { action: "use" | "prohibit" | "remove policy"; key: string }
  | { action: "swap"; key: string; oldKey: string }
  | { action: "clear premise" | "reset policies" | "clear state" }
  | { action: "unclear"; question: string };

const WHOLE_INPUTS = ["clear premise", "reset policies", "clear state"] as const;
const OPERATORS = ["set premise", "change premise to", "change premise", "use", "prohibit", "remove policy"] as const;

const WORD_CHARACTER = String.raw`[\p{L}\p{N}_]`;
const KEYWORD = `(?:(?:${OPERATORS.join("|")})(?= |$)|(?:${WHOLE_INPUTS.join("|")})(?!${WORD_CHARACTER}))`;
const TWO_KEYWORDS = new RegExp(`^${KEYWORD}.*?(?<!${WORD_CHARACTER}-?)${KEYWORD}`, "su");

const YES = new Set(["yes", "yes please", "yep", "yeah", "sure", "ok", "okay"]);
const NO = new Set(["no", "nope", "no thanks"]);

/** Directives match from the first character, in lower case. Anything else is plain text, and gives undefined. */
export function parseDirective(input: string): Directive | undefined {
  const whole = WHOLE_INPUTS.find((text) => text === input);
  if (whole) return { action: whole };
  if (TWO_KEYWORDS.test(input)) return unclear("That holds more than one directive. Give them one at a time.");
  const operator = OPERATORS.find((words) => input === words || input.startsWith(`${words} `));
  if (!operator) return undefined;
  const operand = normalise(input.slice(operator.length));
  if (operator === "change premise") return unclear(`Did you mean "change premise to ${operand || "…"}"?`);
  if (operator === "set premise" && /^to(?: |$)/.test(operand))
    return unclear(`Did you mean "set premise ${operand.slice("to ".length) || "…"}"?`);
  if (operator === "set premise" || operator === "change premise to")
    return operand ? { action: operator, value: operand } : unclear(`What is the premise? Put it after "${operator}".`);
  return policyDirective(operator, operand);
}

function policyDirective(action: "use" | "prohibit" | "remove policy", operand: string): Directive {
  const insteadOf = action === "use" ? /(?:^| )instead of(?: |$)/.exec(operand) : null;
  if (!insteadOf) {
    const key = policyKey(operand);
    return key ? { action, key } : unclear(`Which policy? Name it after "${action}".`);
  }
  const key = policyKey(operand.slice(0, insteadOf.index));
  const oldKey = policyKey(operand.slice(insteadOf.index + insteadOf[0].length));
  return key && oldKey ? { action: "swap", key, oldKey } : unclear('Name a policy on each side of "instead of".');
}

function unclear(question: string): Directive {
  return { action: "unclear", question };
}

export function parseAnswer(input: string): "yes" | "no" | undefined {
  const words = normalise(input).toLowerCase();
  let end = words.length;
  while (end > 0 && ".,!? ".includes(words.charAt(end - 1))) end--;
  const answer = words.slice(0, end);
  if (YES.has(answer)) return "yes";
  return NO.has(answer) ? "no" : undefined;
}

export function policyKey(name: string): string {
  return normalise(name)
    .toLowerCase()
    .replace(/\bdont\b/g, "don't")
    .replace(/^(?:a|an|the)(?: |$)/, "");
}

function normalise(value: string): string {
  return value
    .normalize("NFKC")
    .replace(/[‘’ʼ`]/g, "'")
    .replace(/\s+/g, " ")
    .trim();
}
