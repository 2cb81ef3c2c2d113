// The visitor's own scenes, above the gallery, and the button that starts a new one.
import type { Scene } from "starwheel";
import { append, find } from "../page.js";
import { listDrafts, removeDraft } from "./drafts.js";
import { OWN_LABEL } from "./editor.js";
import type { Loader } from "./loading.js";
import { Session } from "./session.js";
import { showTab } from "./tabs.js";

const STARTER: Scene = {
  dt: 0.01,
  forces: [{ type: "gravity", constant: 1 }],
  bodies: [
    { name: "Sun", mass: 100, radius: 0.5, color: "#ffd75e" },
    { name: "Planet", mass: 0.1, radius: 0.15, position: [4, 0], velocity: [0, 5] },
  ],
  view: { center: [0, 0], width: 16, height: 16, trails: true, timeScale: 1 },
};

export function connectOwnScenes(loader: Loader): void {
  find("#new").onclick = () => {
    loader.open(new Session({ scene: STARTER }, OWN_LABEL));
    showTab("edit");
  };

  const list = find("#drafts");
  const show = () => {
    list.replaceChildren();
    for (const draft of listDrafts()) {
      const item = append(list, "li");
      const when = new Date(draft.changed).toLocaleString(undefined, {
        dateStyle: "medium",
        timeStyle: "short",
      });
      const open = append(item, "button");
      open.className = "draft";
      append(open, "strong", draft.title);
      append(open, "span", `Kept in this browser, ${when}`);
      open.onclick = () => loader.openDraft(draft);
      const remove = append(item, "button", "Delete");
      remove.setAttribute("aria-label", `Delete ${draft.title} of ${when}`);
      remove.onclick = () => {
        if (confirm(`Delete "${draft.title}" from this browser?`)) removeDraft(draft);
        show();
      };
    }
  };
  show();
  find("#tabs").addEventListener("change", show);
  addEventListener("storage", show);
}
