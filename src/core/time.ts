const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/;

/** An ISO date or time, in milliseconds since 1970. With no zone it is UTC, where `Date` would use the machine's. */
export function parseTime(text: string): number | undefined {
  const [, day, clock = "00:00", zone = "Z"] = ISO_TIME.exec(text) ?? [];
  const time = Date.parse(`${day}T${clock}${zone}`);
  // `Date` reads 30 February as 2 March.
  return day && !Number.isNaN(time) && new Date(day).toISOString().startsWith(day) ? time : undefined;
}
