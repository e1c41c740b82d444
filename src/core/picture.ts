import { InputError } from "./errors.js";
import { digest } from "./hash.js";
import { LIMITS } from "./limits.js";
import { readBytes } from "./text-file.js";
import type { Message, Picture } from "./transcript.js";

/** By its first bytes, since APIs refuse a picture whose stated type is wrong, and a file's ending often is. */
const SIGNATURES = {
  "image/png": /^\x89PNG\r\n/,
  "image/jpeg": /^\xff\xd8\xff/,
  "image/gif": /^GIF8[79]a/,
  "image/webp": /^RIFF.{4}WEBP/s,
};

export function readPicture(file: string): Required<Picture> {
  const bytes = readBytes(file, LIMITS.pictureBytes, "Scale it down, or save it as a JPEG.");
  const start = bytes.toString("latin1", 0, 12);
  const [mediaType] = Object.entries(SIGNATURES).find(([, signature]) => signature.test(start)) ?? [];
  if (!mediaType) {
    const wayOut = start.startsWith("version http") ? "It points into Git LFS: run git lfs pull." : "Save it as one.";
    throw new InputError(`is not a PNG, JPEG, GIF or WebP picture. ${wayOut}`, { file });
  }
  const data = bytes.toString("base64");
  return { file, mediaType, digest: digest(data), data };
}

/** A picture that a stored transcript names, if its file is still the same. */
export function withData(picture: Picture): Picture {
  if (picture.data !== undefined) return picture;
  try {
    const found = readPicture(picture.file);
    return found.digest === picture.digest ? found : picture;
  } catch {
    return picture;
  }
}

export function withoutPictureData(message: Message): Message {
  if (message.role !== "user" || !message.images) return message;
  return { ...message, images: message.images.map(({ data: _, ...named }) => named) };
}

/** In pixels, of a PNG alone: a screenshot of a whole page is the usual picture that is long and yet small. */
export function longestSide({ data = "" }: Picture): number | undefined {
  const head = Buffer.from(data.slice(0, 32), "base64");
  const isPng = head.length === 24 && head.toString("latin1", 12, 16) === "IHDR";
  return isPng ? Math.max(head.readUInt32BE(16), head.readUInt32BE(20)) : undefined;
}

export function dataUrl({ mediaType, data }: Picture): string {
  return `data:${mediaType};base64,${data}`;
}
