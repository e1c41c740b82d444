/** With thousands separators. `Intl` would add 20 ms to every command's start. */
export function formatCount(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** Exact: `16 KB` only for 16,384 bytes, else `17,210 B`. */
export function formatBytes(bytes: number): string {
  if (bytes !== 0 && bytes % (1024 * 1024) === 0) return `${formatCount(bytes / 1024 / 1024)} MB`;
  if (bytes !== 0 && bytes % 1024 === 0) return `${formatCount(bytes / 1024)} KB`;
  return `${formatCount(bytes)} B`;
}

export function formatDollars(dollars: number | null): string {
  if (dollars === null) return "unknown";
  const size = Math.abs(dollars);
  const sign = dollars < 0 ? "-" : "";
  if (size === 0) return "$0";
  if (size < 0.00005) return `${sign}<$0.0001`;
  return `${sign}$${size.toFixed(size < 0.1 ? 4 : 2)}`;
}

export function formatPercent(rate: number): string {
  return `${Math.round(rate * 100)}%`;
}

export function formatDuration(seconds: number): string {
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole}s`;
  if (whole < 3600) return `${Math.floor(whole / 60)}m ${whole % 60}s`;
  return `${Math.floor(whole / 3600)}h ${Math.floor((whole % 3600) / 60)}m`;
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

export function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** By code unit, so that the order is the same in every locale. */
export function compareText(a: string, b: string): number {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}

/** At most `most` UTF-16 units and an ellipsis, without splitting a character. */
export function keepStart(text: string, most: number): string {
  return text.length <= most + 1 ? text : `${text.slice(0, most).replace(/\p{Cs}$/u, "")}…`;
}

export function keepEnd(text: string, most: number): string {
  return text.length <= most + 1 ? text : `…${text.slice(-most).replace(/^\p{Cs}/u, "")}`;
}

/** As in `a, b and 4 more`. */
export function shortList(names: readonly string[], most: number): string {
  const more = names.length - most;
  return names.slice(0, most).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
