// The ways in which a scene is opened: the address, the gallery, a draft, the file dialog and a drop.
import { Simulation, StarwheelError } from "starwheel";
import { readAddress } from "../link.js";
import { find } from "../page.js";
import { keepInHistory, presentEntry, showInAddress } from "./address.js";
import { type Draft, listDrafts } from "./drafts.js";
import { type Editor, OWN_LABEL } from "./editor.js";
import { complain, notify, warn } from "./notice.js";
import { presetSession, readFile, sceneSession, sessionOf } from "./opening.js";
import type { Player, Settings } from "./player.js";
import type { Session } from "./session.js";
import { showTab } from "./tabs.js";

const FIRST_PRESET = "galaxies";
/** A faulty scene of more characters than this is not put in the editor. */
const MOST_SHOWN = 2_000_000;

/** What the present entry of the browser's history asks for. */
export interface Request {
  session: Session;
  settings?: Settings;
  draft?: Draft;
}

export function firstRequest(): Request {
  return { session: presetSession(FIRST_PRESET) };
}

function numberIn(attributes: Map<string, string>, name: string): number | undefined {
  const text = attributes.get(name);
  if (text === undefined) return undefined;
  if (text.trim() && Number(text) >= 0 && Number.isFinite(Number(text))) return Number(text);
  throw new StarwheelError("invalid-input", `${name} must be a plain number, 0 or more`);
}

export async function readRequest(): Promise<Request> {
  const { title = "Shared scene", about = "", draft: key } = presentEntry();
  const draft = listDrafts().find((each) => each.key === key);
  if (draft?.hasRun) return { session: sceneSession(draft.text, OWN_LABEL), draft };

  const { attributes, scene, tuning } = await readAddress(location);
  const settings = { speed: numberIn(attributes, "speed"), paused: attributes.has("paused") };
  const unsupported = ["src", "view", "start"].find((name) => attributes.has(name));
  if (unsupported)
    throw new StarwheelError("unsupported", `"${unsupported}" is only for embed.html`);
  if (scene !== undefined) {
    const session = sceneSession(scene, { title, about });
    for (const [id, patch] of tuning) session.tune(id, patch);
    return { session, settings, draft };
  }
  const options = { count: numberIn(attributes, "count"), seed: numberIn(attributes, "seed") };
  const session = presetSession(attributes.get("preset") ?? FIRST_PRESET, options);
  return { session, settings, draft };
}

/** Opens scenes in the player, and keeps the editor and the address in line. */
export class Loader {
  readonly #player: Player;
  readonly #editor: Editor;

  constructor(player: Player, editor: Editor) {
    this.#player = player;
    this.#editor = editor;
    addEventListener("popstate", () =>
      readRequest().then(
        (request) => this.openRequest(request),
        (error) => complain(error, "This link cannot be opened"),
      ),
    );

    const chooser = find<HTMLInputElement>("#file");
    find("#open").onclick = () => chooser.click();
    chooser.onchange = async () => {
      await this.#openFile(chooser.files?.[0]);
      // Otherwise the same file could not be chosen again.
      chooser.value = "";
    };

    // These listen in the capture phase, or the editor would paste a file that is dropped on it.
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      const onDrag = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        event.stopPropagation();
        document.body.classList.toggle("dropping", type === "dragover");
        if (type === "drop") this.#openFile(event.dataTransfer.files[0]);
      };
      addEventListener(type, onDrag, { capture: true });
    }
  }

  openRequest({ session, settings, draft }: Request): void {
    this.#player.open(session, settings);
    if (draft) this.#editor.showDraft(draft, draft.hasRun);
    // Whoever follows a shared link has a scene already, and has no need of the gallery yet.
    else if (!session.label.preset) showTab("tune");
  }

  /** Opens a session that the visitor has chosen on this page. */
  open(session: Session): void {
    const hadDraft = presentEntry().draft !== undefined;
    keepInHistory();
    this.#player.open(session);
    showInAddress(session);
    if (hadDraft && session.label.preset) notify("Your own scene is kept at the top of Scenes.");
  }

  openDraft(draft: Draft): void {
    try {
      this.open(sceneSession(draft.text, OWN_LABEL));
      this.#editor.showDraft(draft, true);
    } catch {
      // Running it marks its fault.
      this.#editor.showDraft(draft, false);
      this.#editor.runIfEdited();
    }
  }

  async #openFile(file: File | undefined): Promise<void> {
    if (!file) return;
    let text: string | undefined;
    try {
      const contents = await readFile(file);
      if ("scene" in contents) text = contents.scene;
      this.open(sessionOf(contents, file.name));
      const warning = "table" in contents && Simulation.csvWarning(contents.table);
      if (warning) warn(`In this table, ${warning}`);
    } catch (error) {
      if (text && text.length <= MOST_SHOWN) this.#editor.showFaulty(text, error);
      complain(error, `${file.name} cannot be opened`);
    }
  }
}
