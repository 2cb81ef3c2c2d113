// Scenes inside addresses: the text after "#scene=" in share links and in embed.html.
// It is "1." and then the deflated JSON in URL-safe base64, or else plain JSON, percent-encoded.
import { type Scene, StarwheelError } from "starwheel";
import { fromBase64 } from "./base64.js";

const VERSION = 1;
/** Deflate can expand a thousandfold, and a link may come from anyone. */
const MAX_BYTES = 32 * 2 ** 20;

function tooLarge(): StarwheelError {
  return new StarwheelError("limit", "a link holds a scene of at most 32 MiB; share it as a file");
}

function damaged(cause?: unknown): StarwheelError {
  const message = "the link's scene is damaged or cut short; copy the whole address again";
  return new StarwheelError("invalid-input", message, { cause });
}

/** The text that stands for `scene` after `#scene=`. It needs no escaping in a URL or in HTML. */
export async function encodeScene(scene: Scene | string): Promise<string> {
  const json = new TextEncoder().encode(typeof scene === "string" ? scene : JSON.stringify(scene));
  const packed =
    json.length > MAX_BYTES ? null : await transform(json, new CompressionStream("deflate"));
  if (!packed) throw tooLarge();
  const base64 = btoa(Array.from(packed, (byte) => String.fromCharCode(byte)).join(""));
  return `${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** The JSON text of the scene in `text`, which is what follows `#scene=`. */
export async function decodeScene(text: string): Promise<string> {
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
