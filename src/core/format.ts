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
