/** Milliseconds by which two arms of one run may be out of step for no reason but the machine's. */
const SLACK = 1000;
/** Of the whole time over which two arms were drawn. */
const MOST_OFFSET = 0.1;

/** When an arm's replies were timed. A cached reply keeps the time that it first took, however the server was then. */
export class Timing {
  #count = 0;
  #first = Number.POSITIVE_INFINITY;
  #last = Number.NEGATIVE_INFINITY;
  #tenths = 0;
  #longest = 0;

  add(startedAt: number, milliseconds: number): void {
    this.#count++;
    this.#first = Math.min(this.#first, startedAt);
    this.#last = Math.max(this.#last, startedAt);
    // Whole tenths of a second, so that the sum is exact in any order.
    this.#tenths += Math.round(startedAt / 100);
    this.#longest = Math.max(this.#longest, milliseconds);
  }

  /** Arms that take each task in turn have nearly the same mean starting time. */
  isApartFrom(other: Timing): boolean {
    if (this.#count === 0 || other.#count === 0) return false;
    const offset = 100 * Math.abs(this.#tenths / this.#count - other.#tenths / other.#count);
    const span = Math.max(this.#last, other.#last) - Math.min(this.#first, other.#first);
    return offset > MOST_OFFSET * span + Math.max(this.#longest, other.#longest) + SLACK;
  }
}
