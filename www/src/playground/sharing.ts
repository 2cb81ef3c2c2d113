import type { Scene } from "starwheel";
import { find } from "../page.js";
import { linkTo } from "./address.js";
import { complain } from "./notice.js";
import { download, embedCode, sceneText } from "./saving.js";
import { MOST_LISTED, type Session, type Tuning } from "./session.js";
import type { Stage } from "./stage.js";

const CROWDED = `There are over ${MOST_LISTED.toLocaleString("en")} bodies`;
/** Chat and mail programs tend to cut a longer address short. */
const LONG_LINK = 8000;

/** The Share panel: links, embed code and files. */
export class Sharing {
  readonly #stage: Stage;
  readonly #fromStart = find<HTMLInputElement>("#from-start");
  readonly #fromNow = find<HTMLInputElement>("#from-now");
  /** Whether the visitor has said where to start from. Until then it is wherever loses nothing. */
  #chosen = false;

  constructor(stage: Stage) {
    this.#stage = stage;
    const onClick = (button: HTMLElement, work: () => Promise<void>) => {
      button.onclick = () => work().catch(complain);
    };
    onClick(find("#copy-link"), () => this.#copyLink());
    onClick(find("#copy-embed"), () => this.#copyEmbed());
    for (const button of find("#saves").querySelectorAll("button")) {
      onClick(button, () => this.#save(button.value));
    }
    find("#start").onchange = () => {
      this.#chosen = true;
      this.#update();
    };
    stage.on("start", () => (this.#chosen = false));
    stage.on("change", () => this.#update());
  }

  #update(): void {
    const { origin, isListable, handled } = this.#stage.session;
    const hasBeginning = origin.scene !== undefined;
    this.#fromStart.disabled = !hasBeginning;
    this.#fromNow.disabled = !isListable && hasBeginning;
    const prefersNow = this.#chosen ? this.#fromNow.checked : handled;
    const fromNow = !hasBeginning || (isListable && prefersNow);
    (fromNow ? this.#fromNow : this.#fromStart).checked = true;
    for (const button of ["#copy-link", "#copy-embed"]) {
      find<HTMLButtonElement>(button).disabled = fromNow && !isListable;
    }
    find("#caveat").textContent = caveat(fromNow, this.#stage.session);
    // What was copied no longer stands for the scene.
    find("#copied").hidden = true;
  }

  #scene(): Scene {
    const stage = this.#stage;
    const beginning = this.#fromNow.checked ? null : stage.session.beginning();
    return stage.dressed(beginning ?? stage.sim.toScene());
  }

  #tuning(): Tuning {
    return this.#fromNow.checked ? [] : this.#stage.session.tuning;
  }

  async #copyLink(): Promise<void> {
    const link = await linkTo(this.#scene(), this.#tuning());
    const long = link.length > LONG_LINK ? "It is long, and some apps would cut it short." : "";
    const local = "It names a file on this computer; put www/ on a web host to share it further.";
    await copy(link, location.protocol === "file:" ? local : long);
  }

  async #copyEmbed(): Promise<void> {
    const { title, about } = this.#stage.session.label;
    const library = find<HTMLScriptElement>('script[src$="starwheel.js"]').src;
    const local = "To publish it, upload starwheel.js too, and change the first line to match.";
    const advice = location.protocol === "file:" ? local : "Paste it into any HTML page.";
    await copy(embedCode(this.#scene(), about || title, library, this.#tuning()), advice);
  }

  async #save(kind: string): Promise<void> {
    const { sim, session, canvas } = this.#stage;
    const stem = session.label.title
      .replace(/\.\w+$/, "")
      .replaceAll(" ", "-")
      .toLowerCase();
    const save = (contents: BlobPart, type: string, extension: string) =>
      download(new Blob([contents], { type }), `${stem}.${extension}`);
    if (kind === "scene") save(`${sceneText(this.#scene())}\n`, "application/json", "json");
    if (kind === "table") save(sim.toCsv(), "text/csv", "csv");
    if (kind === "snapshot") {
      // Nothing here reads the events, so they would only swell the file.
      sim.events();
      save(sim.snapshot(), "application/octet-stream", "snapshot");
    }
    if (kind === "picture") canvas.toBlob((png) => png && save(png, "image/png", "png"));
  }
}

/** What a link will hold, and what it will not. */
function caveat(fromNow: boolean, { isListable, handled, tuning }: Session): string {
  if (fromNow && !isListable) return `${CROWDED}, too many for a link or an embed. Save a file.`;
  if (fromNow) return "They hold every body as it is now, your sliders and your view.";
  const notes = [
    "They hold your sliders and your view.",
    handled && "Bodies that you moved are left out.",
    handled && !isListable && `${CROWDED}, too many to list; a snapshot keeps them.`,
    tuning.length > 0 && "A saved scene leaves out changes to a galaxy's halo and bulge.",
  ];
  return notes.filter(Boolean).join(" ");
}

/** Shows `text` too, since a page that is not on a secure host has no clipboard. */
async function copy(text: string, advice: string): Promise<void> {
  const copied = await navigator.clipboard?.writeText(text).then(
    () => true,
    () => false,
  );
  const field = find<HTMLTextAreaElement>("#copied textarea");
  field.value = text;
  find("#copied").hidden = false;
  find("#copied p").textContent = `${copied ? "Copied." : "Copy the selected text."} ${advice}`;
  if (!copied) field.select();
}
