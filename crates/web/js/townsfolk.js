// The binding over the C interface. townsfolk.d.ts has its documentation.
import { NAMES } from "./calls.js";

/** @typedef {{ memory: WebAssembly.Memory } & Record<`tf_${string}`, (...args: (number | bigint)[]) => number>} Exports */

const OK = 0;
const SHORT_BUFFER = 4;
/** @type {Record<number, string>} */
const CODES = { 2: "stale", 7: "not_found", 8: "io" };

/** @type {Exports | undefined} */
let started;
/** @type {FinalizationRegistry<bigint>} */
const unfreed = new FinalizationRegistry((handle) => engine().tf_world_free(handle));

/** @param {string | URL | BufferSource} source */
export async function init(source = new URL("townsfolk.wasm", import.meta.url)) {
  if (started) return;
  const bytes = typeof source === "string" || source instanceof URL ? await download(source) : source;
  const module = await WebAssembly.compile(bytes);
  const instance = await WebAssembly.instantiate(module, unusedImports(module));
  // Another call may have finished meanwhile, and its worlds must stay good.
  started ??= /** @type {Exports} */ (instance.exports);
}

export class TownsfolkError extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.name = "TownsfolkError";
    this.code = code;
  }
}

export class World {
  #handle;
  /** How long the last file was. The next is likely to fit in a little more. */
  #room = 1 << 20;

  static {
    for (const name of NAMES) {
      /**
       * @this {World}
       * @param {unknown[]} args
       */
      const value = function (...args) {
        return this.#call(name, args);
      };
      Object.defineProperty(this.prototype, name, { value, writable: true, configurable: true });
    }
  }

  /** @param {(answer: number) => number} open */
  constructor(open) {
    this.#handle = lend(8, (answer) => {
      check(open(answer));
      return new DataView(engine().memory.buffer).getBigUint64(answer, true);
    });
    unfreed.register(this, this.#handle, this);
  }

  static create(def = {}) {
    return lend(text(json(def)), (pointer) => new World((answer) => engine().tf_world_create(pointer, answer)));
  }

  /** @param {Uint8Array | ArrayBuffer} bytes */
  static load(bytes) {
    return World.#read("tf_world_load_bytes", bytes);
  }

  /** @param {Uint8Array | ArrayBuffer} bytes */
  static replay(bytes) {
    return World.#read("tf_world_replay", bytes);
  }

  save_bytes() {
    return this.#write("tf_save_bytes");
  }

  recording_bytes() {
    return this.#write("tf_recording_bytes");
  }

  free() {
    if (unfreed.unregister(this)) check(engine().tf_world_free(this.#handle));
  }

  /**
   * @param {string} name
   * @param {unknown[]} args
   * @returns {unknown}
   */
  #call(name, args) {
    lend(text(name), (name) => lend(text(json(args)), (args) => check(engine().tf_call(this.#handle, name, args))));
    return JSON.parse(textAt(engine().tf_last_answer()));
  }

  /**
   * @param {`tf_${string}`} call
   * @param {Uint8Array | ArrayBuffer} bytes
   */
  static #read(call, bytes) {
    const file = bytes instanceof ArrayBuffer ? new Uint8Array(bytes) : bytes;
    if (!(file instanceof Uint8Array)) throw new TownsfolkError("invalid", "the bytes of a file were wanted");
    return lend(file, (pointer) => new World((answer) => engine()[call](pointer, BigInt(file.length), answer)));
  }

  /**
   * @param {`tf_${string}`} call
   * @returns {Uint8Array}
   */
  #write(call) {
    const file = lend(4 + this.#room, (pointer) => {
      const status = engine()[call](this.#handle, pointer + 4, this.#room, pointer);
      if (status !== SHORT_BUFFER) check(status);
      const length = new DataView(engine().memory.buffer).getUint32(pointer, true);
      this.#room = length + (length >>> 3);
      return status === OK ? memory().slice(pointer + 4, pointer + 4 + length) : undefined;
    });
    return file ?? this.#write(call);
  }
}

/**
 * The libraries that read workbooks import a clock and randomness, which they need only for writing.
 * @param {WebAssembly.Module} module
 */
function unusedImports(module) {
  /** @type {WebAssembly.Imports} */
  const imports = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    (imports[from] ??= {})[name] = () => {
      throw new Error(`townsfolk has a bug: it called ${name}`);
    };
  }
  return imports;
}

/** @param {string | URL} address */
async function download(address) {
  const response = await fetch(address);
  if (!response.ok) throw new TownsfolkError("io", `cannot fetch ${address}: ${response.status}`);
  return response.arrayBuffer();
}

function engine() {
  if (!started) throw new TownsfolkError("invalid", "the engine has not been started; await init() first");
  return started;
}

/** Any call can grow the memory and so void this view, which must therefore not be kept. */
function memory() {
  return new Uint8Array(engine().memory.buffer);
}

/**
 * Puts some bytes in the module's memory, or makes room for so many, for as long as `use` takes.
 * @template T
 * @param {Uint8Array | number} bytes
 * @param {(pointer: number) => T} use
 */
function lend(bytes, use) {
  const length = typeof bytes === "number" ? bytes : bytes.length;
  // A pointer past 2 GiB comes back as a negative number.
  const pointer = engine().tf_allocate(length) >>> 0;
  if (!pointer) throw new TownsfolkError("io", `there is no room for ${length} bytes`);
  try {
    if (typeof bytes !== "number") memory().set(bytes, pointer);
    return use(pointer);
  } finally {
    engine().tf_deallocate(pointer, length);
  }
}

/** @param {number} status */
function check(status) {
  if (status !== OK) throw new TownsfolkError(CODES[status] ?? "invalid", textAt(engine().tf_last_error()));
}

/** @param {unknown} value */
function json(value) {
  return JSON.stringify(value, function (key, converted) {
    // By now a Buffer of Node's has made an object of itself.
    const given = this[key];
    if (given instanceof Uint8Array) return Array.from(given);
    if (typeof given === "bigint") return String(given);
    // JSON would write null, which for a budget means no limit.
    if (typeof given === "number" && !Number.isFinite(given)) {
      throw new TownsfolkError("invalid", `${given} cannot be an argument`);
    }
    return converted;
  });
}

/** @param {string} value */
function text(value) {
  return new TextEncoder().encode(`${value}\0`);
}

/** @param {number} pointer */
function textAt(pointer) {
  const rest = memory().subarray(pointer >>> 0);
  return new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
}
