// The page's address: "#preset=NAME", or "#scene=…" as in embed.html, and after that "&tuning=…".
import type { Scene } from "starwheel";
import { decodeScene, encodeScene } from "../link.js";
import { presetSession } from "./gallery.js";
import { sceneSession } from "./opening.js";
import type { Session, Tuning } from "./session.js";

/** The address of this page with `scene` in it. */
export async function linkTo(scene: Scene, tuning: Tuning): Promise<string> {
  const extra = tuning.length > 0 ? `&tuning=${await encodeScene(JSON.stringify(tuning))}` : "";
  return new URL(`#scene=${await encodeScene(scene)}${extra}`, location.href).href;
}

/** The session that the address asks for, or null if it asks for none. */
export async function linkedSession(): Promise<Session | null> {
  const [, key, value = "", extra] =
    /^#(preset|scene)=(.*?)(?:&tuning=([\w.-]+))?$/s.exec(location.hash) ?? [];
  if (key === "preset") return presetSession(value);
  if (key === undefined) return null;
  const tuning: Tuning = extra ? JSON.parse(await decodeScene(extra)) : [];
  const session = sceneSession(await decodeScene(value), { title: "Shared scene", about: "" });
  for (const [id, patch] of tuning) session.tune(id, patch);
  return session;
}
