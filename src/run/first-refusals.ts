import { UnbilledError } from "../providers/types.js";
import type { Call } from "./call.js";

/** Enough to blame the model's settings, and not one task with many repeats. */
const ENOUGH = { refusals: 10, questions: 3 };
const ENOUGH_OF_ONE_QUESTION = 50;

/** Notices that a server refuses all of a model's first calls in the same words, so that the rest need not be sent. */
export class FirstRefusals {
  private refusals = 0;
  private message?: string;
  private isRuledOut = false;
  private readonly questions = new Set<string | undefined>();
  private readonly inFlight = new Set<Promise<unknown>>();

  /** The model has given a reply, now or in an earlier run. */
  ruleOut(): void {
    this.isRuledOut = true;
  }

  get isSuspected(): boolean {
    const isEnough =
      this.refusals >= (this.questions.size >= ENOUGH.questions ? ENOUGH.refusals : ENOUGH_OF_ONE_QUESTION);
    return isEnough && !this.isRuledOut;
  }

  /** Why the model should stop, if it should. Refusals come sooner than replies, so calls in flight are waited for. */
  async verdict(): Promise<string | undefined> {
    await Promise.allSettled(this.inFlight);
    if (!this.isSuspected) return undefined;
    return `its first ${this.refusals} calls were all refused alike, so the rest were not sent. ${this.message}`;
  }

  watch<T>(call: Call, attempt: Promise<T>): Promise<T> {
    if (this.isRuledOut) return attempt;
    const noted = attempt.then(
      () => this.ruleOut(),
      (error) => this.note(call, error),
    );
    this.inFlight.add(noted);
    return attempt.finally(() => this.inFlight.delete(noted));
  }

  private note({ request }: Call, error: unknown): void {
    if (!(error instanceof UnbilledError) || error.kind !== "request") return;
    this.message ??= error.message;
    if (withoutFigures(error.message) !== withoutFigures(this.message)) this.ruleOut();
    this.refusals++;
    this.questions.add(request.messages.findLast(({ role }) => role === "user")?.content);
  }
}

/** Request ids and counts of tokens differ from one refusal to the next. */
function withoutFigures(message: string): string {
  return message.replace(/[\w-]+/g, (word) => (/\d|^req_/.test(word) ? "" : word));
}
