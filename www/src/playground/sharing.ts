import { type Scene, Simulation } from "starwheel";
import { linkTo } from "../link.js";
import { find } from "../page.js";
import { record } from "../record.js";
import type { Editor } from "./editor.js";
import { complain, notify, warn } from "./notice.js";
import type { Player } from "./player.js";
import { download, embedCode, sceneText } from "./saving.js";
import { MOST_LISTED, type Session } from "./session.js";

const CROWDED = `There are over ${MOST_LISTED.toLocaleString("en")} bodies`;
/** Chat and mail programs tend to cut a longer address short. */
const LONG_LINK = 8000;
/** Seconds. */
const LONGEST_VIDEO = 60;
/** Without it, Excel reads a table in the system's old encoding. */
const BYTE_ORDER_MARK = "\ufeff";

/** The Share panel: links, embed code and files. */
export class Sharing {
  readonly #player: Player;
  readonly #editor: Editor;
  readonly #fromStart = find<HTMLInputElement>("#from-start");
  readonly #fromNow = find<HTMLInputElement>("#from-now");
  /** Whether the visitor has said where to start from. Until then it is wherever loses nothing. */
  #chosen = false;
  #recording: AbortController | undefined;

  constructor(player: Player, editor: Editor) {
    this.#player = player;
    this.#editor = editor;
    const onClick = (button: HTMLElement, work: () => Promise<void>) => {
      button.onclick = () => work().catch((error) => complain(error, "This cannot be shared"));
    };
    onClick(find("#copy-link"), () => this.#copyLink());
    onClick(find("#copy-embed"), () => this.#copyEmbed());
    onClick(find("#save-instead"), () => this.#save("scene"));
    for (const button of find("#saves").querySelectorAll("button")) {
      onClick(button, () => this.#save(button.value));
    }
    find("#start").onchange = () => {
      this.#chosen = true;
      this.#update();
    };
    player.on("start", () => (this.#chosen = false));
    player.on("change", () => this.#update());
  }

  #update(): void {
    const { origin, isListable, movedByHand } = this.#player.session;
    const hasBeginning = origin.scene !== undefined;
    this.#fromStart.disabled = !hasBeginning;
    this.#fromNow.disabled = !isListable && hasBeginning;
    const prefersNow = this.#chosen ? this.#fromNow.checked : movedByHand;
    const fromNow = !hasBeginning || (isListable && prefersNow);
    (fromNow ? this.#fromNow : this.#fromStart).checked = true;
    for (const button of ["#copy-link", "#copy-embed"]) {
      find<HTMLButtonElement>(button).disabled = fromNow && !isListable;
    }
    find("#caveat").textContent = caveat(fromNow, this.#player.session);
    // What was copied no longer stands for the scene.
    find("#copied").hidden = true;
  }

  /** The scene for a link or an embed. Edited text is run first, so that it is what is shared. */
  #sharedScene(): Scene {
    find("#copied").hidden = true;
    if (!this.#editor.runIfEdited()) throw new Error("the text under Edit has a fault");
    return this.#runningScene();
  }

  /** The scene for a file. Faulty text must not keep the visitor from saving what is running. */
  #savedScene(): Scene {
    if (!this.#editor.runIfEdited()) warn("The text has a fault, so the running scene was saved.");
    return this.#runningScene();
  }

  #runningScene(): Scene {
    const player = this.#player;
    const beginning = this.#fromNow.checked ? null : player.session.beginning();
    if (!beginning) return player.presentScene();
    // A running galaxy takes values that none can start with, such as a G of 0.
    if (beginning.populations) new Simulation(beginning).dispose();
    const view = player.chosenView();
    return Object.keys(view).length > 0 ? { ...beginning, view } : beginning;
  }

  async #copyLink(): Promise<void> {
    const link = await linkTo(this.#sharedScene());
    if (!link) return showOutcome("This scene is too large for a link that every browser opens.");
    const long = link.length > LONG_LINK ? "It is long, and some apps would cut it short." : "";
    const local = "It names a file on this computer; put www/ on a web host to share it further.";
    await copy(link, location.protocol === "file:" ? local : long);
  }

  async #copyEmbed(): Promise<void> {
    const scene = this.#sharedScene();
    const { title, about } = this.#player.session.label;
    const library = find<HTMLScriptElement>('script[src$="starwheel.js"]').src;
    const local = "To publish it, upload starwheel.js too, and change the first line to match.";
    const advice = location.protocol === "file:" ? local : "Paste it into any HTML page.";
    await copy(embedCode(scene, about || title, library), advice);
  }

  async #save(kind: string): Promise<void> {
    const player = this.#player;
    const save = (contents: BlobPart, type: string, extension: string) => {
      const stem = player.session.label.title.replace(/\.\w+$/, "").replaceAll(" ", "-");
      download(new Blob([contents], { type }), `${stem.toLowerCase()}.${extension}`);
    };
    if (kind === "scene") save(`${sceneText(this.#savedScene())}\n`, "application/json", "json");
    if (kind === "table") save(BYTE_ORDER_MARK + player.sim.toCsv(), "text/csv", "csv");
    if (kind === "snapshot") save(snapshotOf(player), "application/octet-stream", "snapshot");
    if (kind === "picture") player.canvas.toBlob((png) => png && save(png, "image/png", "png"));
    if (kind === "video") {
      const video = await this.#startOrStopRecording();
      if (video) save(video, video.type, video.type.includes("mp4") ? "mp4" : "webm");
    }
  }

  /** Plays and records, and gives the video at its end. A second call ends it, and gives null. */
  async #startOrStopRecording(): Promise<Blob | null> {
    if (this.#recording) {
      this.#recording.abort();
      return null;
    }
    const label = find("#video span");
    this.#recording = new AbortController();
    this.#player.paused = false;
    label.textContent = "Stop and save";
    notify("Recording. Stop it under Share.");
    try {
      return await record(this.#player.canvas, LONGEST_VIDEO, this.#recording.signal);
    } finally {
      this.#recording = undefined;
      label.textContent = "Video";
      notify("");
    }
  }
}

/** A snapshot that holds the visitor's view. The running scene keeps its own, for Refit. */
function snapshotOf(player: Player): Uint8Array<ArrayBuffer> {
  const { sim } = player;
  const { view } = sim;
  // Nothing here reads the events, so they would only make the file larger.
  sim.events();
  sim.view = player.presentView();
  try {
    return sim.snapshot();
  } finally {
    sim.view = view;
  }
}

/** What a link will hold, and what it will not. */
function caveat(fromNow: boolean, { isListable, movedByHand }: Session): string {
  if (fromNow && !isListable) return `${CROWDED}, too many for a link or an embed. Save a file.`;
  if (fromNow) return "They hold every body as it is now, your sliders and your view.";
  const notes = [
    "They hold your sliders and your view.",
    movedByHand && "Bodies that you moved are left out.",
    movedByHand && !isListable && `${CROWDED}, too many to list; a snapshot keeps them.`,
  ];
  return notes.filter(Boolean).join(" ");
}

/** Shows `message` with the `text` that was copied, or with none, the offer of a file. */
function showOutcome(message: string, text = ""): void {
  Object.assign(find("#copied textarea"), { value: text, hidden: !text });
  find("#save-instead").hidden = Boolean(text);
  find("#copied").hidden = false;
  find("#copied p").textContent = message;
  find("#copied").scrollIntoView({ block: "nearest" });
  find("#copied p").scrollIntoView({ block: "nearest" });
}

/** Shows `text` too, since a page that is not on a secure host has no clipboard. */
async function copy(text: string, advice: string): Promise<void> {
  const copied = await navigator.clipboard?.writeText(text).then(
    () => true,
    () => false,
  );
  showOutcome(`${copied ? "Copied." : "Copy the selected text."} ${advice}`, text);
  if (!copied) find<HTMLTextAreaElement>("#copied textarea").select();
}
