// The line over the picture that tells the visitor what has just happened.
import { messageOf } from "../errors.js";
import { find } from "../page.js";

/** Milliseconds for which news is shown. A fault stays until it is clicked or replaced. */
const LIFETIME = 7000;
let timer: number | undefined;

function show(text: string, isFault: boolean): void {
  const notice = find("#notice");
  notice.textContent = text;
  notice.classList.toggle("fault", isFault);
  notice.onclick = () => notice.replaceChildren();
  clearTimeout(timer);
  if (!isFault) timer = setTimeout(() => notice.replaceChildren(), LIFETIME);
}

export function notify(text: string): void {
  show(text, false);
}

/** Shows the message of `error`, after a few words on what was being done. */
export function complain(error: unknown, context?: string): void {
  show(context ? `${context}: ${messageOf(error)}` : messageOf(error), true);
}
