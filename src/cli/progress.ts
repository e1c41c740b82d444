import { formatCount, formatDollars, formatDuration, plural } from "../core/format.js";
import type { ActivityEvent } from "../providers/types.js";
import { onOneLine } from "../report/escape.js";
import type { Progress } from "../run/types.js";

const REDRAW_MS = 100;
const PLAIN_LINE_MS = 10_000;
const CLEAR_LINE = "\r\x1b[2K";
const MEGABYTE = 1e6;

/** One line that is redrawn on a terminal, and plain lines now and then anywhere else. */
export class ProgressLine {
  private readonly isLive = process.stderr.isTTY && process.env.TERM !== "dumb";
  private drawnAt = Number.NEGATIVE_INFINITY;
  private subject = "";
  /** The rate leaves out set-up and cache hits, which would promise too early an end. */
  private pace?: { since: number; sent: number };

  readonly onProgress = ({ done, total, cached, errors, spent }: Progress): void => {
    const now = performance.now();
    const sent = Math.max(0, done - cached);
    if (!this.pace || sent === 0) this.pace = { since: now, sent };
    if (!this.isDue("replies", now, done === total)) return;
    const rate = (sent - this.pace.sent) / ((now - this.pace.since) / 1000);
    const parts = [
      `${formatCount(done)}/${formatCount(total)} replies`,
      cached > 0 && `${formatCount(cached)} reused`,
      rate > 0 && `${rate < 10 ? rate.toFixed(1) : formatCount(rate)}/s`,
      plural(errors, "error"),
      spent !== null && spent > 0 && formatDollars(spent),
      rate > 0 && done < total && `${formatDuration((total - done) / rate)} left`,
    ];
    this.draw(parts.filter(Boolean).join(" · "));
  };

  readonly onActivity = ({ activity, done, total }: ActivityEvent): void => {
    if (!this.isDue(activity.replace(/\d+/g, ""), performance.now(), total !== undefined && done === total)) return;
    const amount =
      done === undefined
        ? ""
        : `: ${formatCount(done / MEGABYTE)}${total ? ` of ${formatCount(total / MEGABYTE)}` : ""} MB`;
    this.draw(`${onOneLine(activity)}${amount}`);
  };

  clear(): void {
    if (this.isLive && this.subject) process.stderr.write(CLEAR_LINE);
  }

  private isDue(subject: string, now: number, isLast: boolean): boolean {
    if (subject === this.subject && !isLast && now - this.drawnAt < (this.isLive ? REDRAW_MS : PLAIN_LINE_MS))
      return false;
    [this.subject, this.drawnAt] = [subject, now];
    return true;
  }

  private draw(text: string): void {
    process.stderr.write(
      this.isLive ? `${CLEAR_LINE}${text.slice(0, (process.stderr.columns || 80) - 1)}` : `${text}\n`,
    );
  }
}
