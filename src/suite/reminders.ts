import { withPlace } from "../prompt/reminder.js";
import type { Reminder } from "../prompt/types.js";
import { readNamed } from "./named.js";
import { reminderSchema } from "./schema.js";
import type { Source } from "./source.js";

export function readReminders(source: Source): Map<string, Reminder[]> {
  const example = "{ none: null, last-word: { place: after } }";
  return readNamed(source, example, [], (entry) => entry.items().flatMap((item) => readReminder(item) ?? []));
}

function readReminder(source: Source): Reminder | undefined {
  const reminder = source.parse(reminderSchema);
  if (!reminder) return undefined;
  const bodies = (["text", "repeat", "context"] as const).filter((key) => reminder[key] !== undefined);
  if (bodies.length > 1) {
    source.problem(`${bodies.join(" and ")} each give the reminder's body. Keep one, or write a list of reminders.`);
  }
  if (reminder.clear && reminder.place !== "system") source.at("clear").problem("clear needs `place: system`.");
  return withPlace(reminder);
}
