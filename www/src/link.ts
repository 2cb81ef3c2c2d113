// The addresses of playground.html and embed.html. A scene in one is "1." and then the deflated
// JSON in URL-safe base64, or else plain JSON, percent-encoded.
import { type ForceId, type ForcePatch, type Scene, StarwheelError } from "starwheel";
import { fromBase64 } from "./base64.js";

const VERSION = 1;
/** Deflate can expand a thousandfold, and a link may come from anyone. */
const MAX_BYTES = 32 * 2 ** 20;
/** Firefox opens no address of more than 2²⁰ characters, and Chrome none of twice that. */
const MAX_LINK_LENGTH = 1_000_000;
const VALUES = ["preset", "count", "seed", "src", "speed", "alt", "view", "interact", "start"];
const FLAGS = ["paused", "controls"];

/** Changes to make to forces once a scene has loaded. */
export type Tuning = [ForceId, ForcePatch][];

/** What an address asks for. */
export interface Address {
  /** The element's attributes. A flag is empty if it is on, and absent if it is off. */
  attributes: Map<string, string>;
  /** As JSON. It takes the place of `preset` and `src`. */
  scene?: string;
  /** Links of release 0.1 hold changes to a galaxy's halo and bulge here. */
  tuning: Tuning;
}

/** Reads the keys after "?" and after "#" alike. Those after "#" win. */
export async function readAddress({ search, hash }: Location): Promise<Address> {
  // JSON that was typed into the address may hold "&" and "+", so it is cut out first.
  const SCENE = /(?:^#|&)scene=(\d+\.[^&]*|.*?(?:\}|%7D)(?=$|&[a-z]+(?:[=&]|$))|[^&]*)/is;
  const [found = "", fragmentScene] = SCENE.exec(hash) ?? [];
  const fragment = new URLSearchParams(hash.replace(found, "").replace(/^#/, ""));
  const isKnown = [...VALUES, ...FLAGS].some((name) => fragment.has(name));
  if (hash.length > 1 && !found && !isKnown) {
    const message = 'the end of the address should start with "#preset=" or "#scene="';
    throw new StarwheelError("invalid-input", message);
  }

  const keys = new Map([...new URLSearchParams(search), ...fragment]);
  const attributes = new Map<string, string>();
  for (const [name, value] of keys) {
    if (VALUES.includes(name)) attributes.set(name, value);
    if (FLAGS.includes(name) && value !== "false" && value !== "0") attributes.set(name, "");
  }
  const queryScene = fragment.has("preset") ? undefined : keys.get("scene");
  const scene = fragmentScene ?? (queryScene && encodeURIComponent(queryScene));
  if (scene === undefined) return { attributes, tuning: [] };
  const tuning = keys.get("tuning");
  return {
    attributes,
    scene: await decodeScene(scene),
    tuning: tuning ? await decodeTuning(tuning) : [],
  };
}

async function decodeTuning(text: string): Promise<Tuning> {
  const json = await decodeScene(text);
  try {
    return (JSON.parse(json) as Tuning).map(([id, patch]) => [id, patch]);
  } catch (cause) {
    throw damaged(cause);
  }
}

/** The address of this page with `scene` in it, or null if a browser might not open it. */
export async function linkTo(scene: Scene): Promise<string | null> {
  const json = new TextEncoder().encode(JSON.stringify(scene));
  const packed =
    json.length > MAX_BYTES ? null : await transform(json, new CompressionStream("deflate"));
  if (!packed) return null;
  const base64 = btoa(Array.from(packed, (byte) => String.fromCharCode(byte)).join(""));
  const text = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  const link = `${pageAddress()}#scene=${VERSION}.${text}`;
  return link.length > MAX_LINK_LENGTH ? null : link;
}

/** The address of this page, with no keys. */
export function pageAddress(): string {
  return location.href.replace(/[?#].*/s, "");
}

function tooLarge(): StarwheelError {
  return new StarwheelError("limit", "a link holds a scene of at most 32 MiB; share it as a file");
}

function damaged(cause?: unknown): StarwheelError {
  const message = "the link's scene is damaged or cut short; copy the whole address again";
  return new StarwheelError("invalid-input", message, { cause });
}

/** The JSON text of the scene in `text`, which is what follows `#scene=`. */
async function decodeScene(text: string): Promise<string> {
  const [prefix = "", version] = /^(\d{1,9})\./.exec(text) ?? [];
  if (version === undefined) return decodePlain(text);
  if (Number(version) !== VERSION) {
    throw new StarwheelError("unsupported", "the link is from a newer Starwheel; update this one");
  }
  const json = await inflate(text.slice(prefix.length)).catch((cause) => {
    throw damaged(cause);
  });
  if (!json) throw tooLarge();
  return new TextDecoder().decode(json);
}

async function inflate(base64: string): Promise<Uint8Array | null> {
  const packed = fromBase64(base64.replaceAll("-", "+").replaceAll("_", "/"));
  return transform(packed, new DecompressionStream("deflate"));
}

function decodePlain(text: string): string {
  let json: string;
  try {
    // JSON typed straight into an address may hold a bare percent sign.
    json = decodeURIComponent(text.replace(/%(?![0-9a-f]{2})/gi, "%25"));
  } catch (cause) {
    throw damaged(cause);
  }
  if (!json.trimStart().startsWith("{")) throw damaged();
  return json;
}

/** Deflates or inflates `bytes`. It gives up, with null, once the result passes the limit. */
async function transform(
  bytes: Uint8Array<ArrayBuffer>,
  stream: CompressionStream | DecompressionStream,
): Promise<Uint8Array<ArrayBuffer> | null> {
  // A stream transforms each piece whole, so small pieces bound the work done past the limit.
  const PIECE = 16_384;
  let offset = 0;
  const source = new ReadableStream<BufferSource>({
    pull(controller) {
      if (offset >= bytes.length) return controller.close();
      controller.enqueue(bytes.subarray(offset, offset + PIECE));
      offset += PIECE;
    },
  });
  const reader = source.pipeThrough(stream).getReader();
  const pieces: Uint8Array[] = [];
  let length = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    pieces.push(next.value);
    length += next.value.length;
    if (length > MAX_BYTES) {
      await reader.cancel();
      return null;
    }
  }
  const whole = new Uint8Array(length);
  let end = 0;
  for (const piece of pieces) {
    whole.set(piece, end);
    end += piece.length;
  }
  return whole;
}
