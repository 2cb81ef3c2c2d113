// Keeps the page's address true to the open scene, so that a reload and the Back button lead to it.
import { linkTo, pageAddress } from "../link.js";
import type { Session } from "./session.js";

/** What an entry of the browser's history holds besides its address. */
export interface Entry {
  title?: string;
  about?: string;
  /** The key of the draft that was in the editor. */
  draft?: string;
}

/** Counts the changes of address, so that a link that was slow to make can be dropped. */
let changes = 0;

export function presentEntry(): Entry {
  return history.state ?? {};
}

export function rememberDraft(draft: string): void {
  history.replaceState({ ...presentEntry(), draft }, "");
}

/** Call it before another scene opens. Back then leads to this one, unless it is a plain preset. */
export function keepInHistory(): void {
  const { title, draft } = presentEntry();
  if (title || draft || /[?#&]scene=/.test(location.href)) history.pushState(null, "");
}

/** Names `session` in the address. One that is too large for a link leaves the address bare. */
export async function showInAddress(session: Session, draft?: string): Promise<void> {
  const change = ++changes;
  const { preset, title, about } = session.label;
  if (preset) return history.replaceState(null, "", `${pageAddress()}#preset=${preset}`);
  history.replaceState({ title, about, draft }, "", pageAddress());
  const scene = session.beginning();
  const link = scene && (await linkTo(scene));
  if (link && change === changes) history.replaceState(presentEntry(), "", link);
}

addEventListener("popstate", () => changes++);
