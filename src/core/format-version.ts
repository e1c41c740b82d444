import { InputError, type Place } from "./errors.js";

export function refuseNewer(version: number | undefined, knownVersion: number, place: Place): void {
  if (version !== undefined && version > knownVersion)
    throw new InputError(unreadVersion(version, knownVersion), place);
}

/** Why a file or a line can't be read, and the way out. */
export function unreadVersion(version: number | string, knownVersion: number): string {
  return `has format version ${version}, and this promptstat reads up to ${knownVersion}. Upgrade promptstat.`;
}
