import { displayPath, InputError } from "../core/errors.js";
import { formatBytes } from "../core/format.js";
import { LIMITS } from "../core/limits.js";
import { remembered } from "../core/memo.js";
import { readPicture } from "../core/picture.js";
import type { Picture } from "../core/transcript.js";
import type { Task } from "../prompt/types.js";
import type { Source } from "./source.js";

/** Reads the pictures of one suite, each once however many tasks show it. */
export class PictureReader {
  readonly #read = new Map<string, Picture>();
  #bytes = 0;

  read(source: Source): Picture[] | undefined {
    const pictures = source.items().flatMap((item) => item.attempt(() => this.#one(item)) ?? []);
    return pictures.length > 0 ? pictures : undefined;
  }

  #one(item: Source): Picture {
    const path = item.asText();
    if (/^(?:https?|data):/i.test(path)) throw new InputError("a picture must be a file. Save it, and give its path.");
    const file = item.resolve(path);
    return remembered(this.#read, file, () => {
      if (this.#bytes > LIMITS.suitePictureBytes)
        throw new InputError(
          `the suite's pictures are over ${formatBytes(LIMITS.suitePictureBytes)}. Split the suite.`,
        );
      const picture = readPicture(file);
      this.#bytes += bytesOf(picture);
      return { ...picture, file: displayPath(file) };
    });
  }
}

function bytesOf({ data = "" }: Pick<Picture, "data">): number {
  return Buffer.byteLength(data, "base64");
}

/** The last request of a conversation carries all of its pictures. */
export function refuseTooManyPictures(source: Source, { turns }: Task): void {
  if (!turns.some(({ images }) => images)) return;
  const pictures = turns.flatMap(({ images = [] }) => images);
  const bytes = pictures.reduce((sum, picture) => sum + bytesOf(picture), 0);
  if (pictures.length <= LIMITS.taskPictures && bytes <= LIMITS.taskPictureBytes) return;
  source.problem(
    `this task has ${pictures.length} pictures of ${formatBytes(bytes)} in all, and the limit is ` +
      `${LIMITS.taskPictures} and ${formatBytes(LIMITS.taskPictureBytes)}. Use fewer or smaller ones.`,
  );
}
