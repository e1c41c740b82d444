/** In English, for an ISO 639-1 code or the name of a script. Kept apart from the detector, whose model is slow to load. */
export function languageName(code: string): string {
  return code.length === 2 ? (new Intl.DisplayNames("en", { type: "language" }).of(code) ?? code) : `${code} script`;
}
