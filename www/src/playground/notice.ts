// The line over the picture that tells the visitor what has just happened.
import { messageOf } from "../errors.js";
import { find } from "../page.js";

/** Milliseconds for which news is shown. A warning or a fault stays until clicked or replaced. */
const LIFETIME = 7000;
let timer: number | undefined;

function show(text: string, kind: "news" | "warning" | "fault"): void {
  const notice = find("#notice");
  notice.textContent = text;
  notice.className = kind;
  notice.onclick = () => notice.replaceChildren();
  clearTimeout(timer);
  if (kind === "news") timer = setTimeout(() => notice.replaceChildren(), LIFETIME);
}

export function notify(text: string): void {
  show(text, "news");
}

export function warn(text: string): void {
  show(text, "warning");
}

/** Takes `text` away, unless something else has replaced it. */
export function withdraw(text: string): void {
  if (find("#notice").textContent === text) notify("");
}

/** Shows the message of `error`, after a few words on what was being done. */
export function complain(error: unknown, context?: string): void {
  show(context ? `${context}: ${messageOf(error)}` : messageOf(error), "fault");
}
