import type { Env } from "./model.js";

const HIDDEN = "[redacted]";

/** Shorter values are placeholders such as `none`, and hiding them would garble ordinary words. */
const SHORTEST_SECRET = 6;

const SECRET_NAME = /key|token|secret|passw|pwd|auth|credential|signature|^sig$|^code$/i;

/** Whether a variable or query parameter of this name is likely to hold a secret. */
export function namesSecret(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** The values of the environment's variables that are named like secrets, and of the headers that it holds. */
export function secretsIn(env: Env): string[] {
  const headers = (env.ANTHROPIC_CUSTOM_HEADERS ?? "")
    .split("\n")
    .map((line) => line.replace(/^[^:]*:\s*(Bearer )?/, ""));
  const named = Object.entries(env).flatMap(([name, value]) =>
    value && /(KEY|TOKEN|SECRET|PASSWORD)$/i.test(name) ? [value] : [],
  );
  return [...named, ...headers].map((value) => value.trim());
}

/** Hides the given secrets, however a server encoded them, and whatever else is shaped like a credential. */
export function redact(text: string, secrets: readonly string[]): string {
  const forms = secrets
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .flatMap((secret) => [secret, encodeURIComponent(secret), JSON.stringify(secret).slice(1, -1)])
    .sort((a, b) => b.length - a.length);
  return forms
    .reduce((rest, form) => rest.replaceAll(form, HIDDEN), text)
    .replace(/(?<=:\/\/)[^\s/@]{1,512}(?=@)/g, HIDDEN)
    .replace(/([?&]([\w-]{1,64})=)[^\s&"']+/g, (whole, start, name) => (namesSecret(name) ? start + HIDDEN : whole))
    .replace(/\bsk-[\w*-]{12,}/g, HIDDEN);
}
