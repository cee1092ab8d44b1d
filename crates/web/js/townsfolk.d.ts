import type { Calls, Content, Wide } from "./calls.js";

export type * from "./calls.js";

/** Starts the engine. `source` is townsfolk.wasm, which by default is fetched from beside this module. Node must give its bytes. */
export function init(source?: string | URL | BufferSource): Promise<void>;

/** A call that failed, and so changed nothing. */
export class TownsfolkError extends Error {
  readonly code: "stale" | "not_found" | "invalid" | "io";
}

export interface WorldDef {
  /** The base game and then each mod. Each is its files by their names, or null for the built-in village, which is the default. */
  content?: Content | Array<null | Record<string, string | Uint8Array>>;
  seed?: Wide;
  /** How many people to grow to. By default there are those whom the content names. */
  npcs?: number;
}

/** Stands for the methods that the binding adds as it loads, one for each call. */
declare const AllCalls: new () => Calls;

/** A population of characters, and the places and things that they live among. */
export class World extends AllCalls {
  private constructor();
  /** A world at its first midnight. */
  static create(def?: WorldDef): World;
  /** Reads a world from the bytes of a world file. */
  static load(bytes: Uint8Array | ArrayBuffer): World;
  /** Plays the bytes of a recording to their end, and gives the world as it is then. */
  static replay(bytes: Uint8Array | ArrayBuffer): World;
  /** The bytes of a world file, which opens on any platform. */
  save_bytes(): Uint8Array;
  /** The bytes of the recording so far, for `townsfolk replay`. */
  recording_bytes(): Uint8Array;
  /** Frees the world now, rather than when it is collected. Any later call throws. */
  free(): void;
}
