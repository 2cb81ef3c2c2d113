import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { bracketMatching, HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Annotation, Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, type ViewUpdate } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { Scene } from "starwheel";
import { messageOf } from "../errors.js";
import { find } from "../page.js";
import { rememberDraft, showInAddress } from "./address.js";
import { settingsFor, withSliders } from "./carry-over.js";
import { type Draft, newDraftKey, saveDraft } from "./drafts.js";
import { locate } from "./locate.js";
import { complain } from "./notice.js";
import { sceneSession } from "./opening.js";
import type { Player } from "./player.js";
import { sceneText } from "./saving.js";
import { type Label, MOST_LISTED, type Session } from "./session.js";
import { showTab } from "./tabs.js";

const COLORS = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--accent)" },
  { tag: tags.string, color: "var(--green)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--warm)" },
]);

export const TOO_MANY = `There are too many bodies to edit as text; the most is ${MOST_LISTED.toLocaleString("en")}.`;
export const OWN_LABEL: Label = { title: "Your scene", about: "" };

/** Marks a change to the text that the visitor did not type. */
const automatic = Annotation.define<true>();

/** The Edit panel. Its text follows the sliders until the visitor types, and again once it is run. */
export class Editor {
  readonly #player: Player;
  readonly #view: EditorView;
  readonly #fault = find("#fault");
  /** Whether the text holds work that has not been run. */
  #isEdited = false;
  /** Whether that work could not be stored. */
  #isUnsaved = false;
  /** The scene that the text stood for before it was edited. */
  #base: Scene | undefined;
  /** The session that was made from the text, whose layout is then left as it was typed. */
  #typed: Session | undefined;
  /** Where edits are stored, once there has been one. */
  #draft: Pick<Draft, "key" | "title"> | undefined;

  constructor(player: Player) {
    this.#player = player;
    this.#view = new EditorView({
      parent: find("#editor"),
      extensions: [
        keymap.of([
          { key: "Mod-Enter", run: () => this.#run() || true },
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        [history(), lineNumbers(), bracketMatching(), json(), syntaxHighlighting(COLORS)],
        EditorView.lineWrapping,
        EditorView.theme({}, { dark: true }),
        EditorView.contentAttributes.of({ "aria-label": "The scene, as JSON", tabindex: "0" }),
        EditorView.updateListener.of((update) => this.#onUpdate(update)),
      ],
    });
    find("#run").onclick = () => this.#run();
    find("#capture").onclick = () => this.#capture();
    find("#tabs").addEventListener("change", () => this.#follow());
    player.on("open", () => {
      if (player.session === this.#typed) return;
      [this.#isEdited, this.#draft, this.#base] = [false, undefined, undefined];
      this.#follow();
    });
    addEventListener("beforeunload", (event) => this.#isUnsaved && event.preventDefault());
  }

  /** Shows `text` with what is wrong in it, such as a file that would not open. */
  showFaulty(text: string, error: unknown): void {
    showTab("edit");
    this.#replace(text);
    [this.#isEdited, this.#draft, this.#base] = [true, undefined, undefined];
    this.#mark(error);
  }

  /** Puts a stored draft in the editor. `isRunning` says that the open session was made from it. */
  showDraft(draft: Draft, isRunning: boolean): void {
    const { session } = this.#player;
    this.#replace(draft.text);
    [this.#isEdited, this.#draft, this.#base] = [!isRunning, draft, session.beginning()];
    if (isRunning) this.#typed = session;
    rememberDraft(draft.key);
    showTab("edit");
  }

  /** Runs the text if it has been edited. Returns whether the open scene now matches it. */
  runIfEdited(): boolean {
    if (!this.#isEdited || this.#run()) return true;
    showTab("edit");
    return false;
  }

  /** Runs `scene` as if it had been typed. It throws, and changes nothing, if the scene is bad. */
  runScene(scene: Scene): void {
    const text = sceneText(scene);
    const session = sceneSession(text, OWN_LABEL);
    this.#replace(text);
    this.#isEdited = true;
    this.#open(session);
  }

  #onUpdate({ transactions }: ViewUpdate): void {
    if (!transactions.some((each) => each.docChanged && !each.annotation(automatic))) return;
    this.#isEdited = true;
    this.#store(false);
  }

  #store(hasRun: boolean): void {
    if (!this.#draft) {
      this.#draft = newDraft(this.#player.session.label);
      rememberDraft(this.#draft.key);
    }
    try {
      const text = this.#view.state.doc.toString();
      saveDraft({ ...this.#draft, text, hasRun, changed: Date.now() });
      this.#isUnsaved = false;
    } catch {
      this.#isUnsaved = true;
      complain("This browser cannot keep your text. To keep the scene, save it under Share.");
    }
  }

  /** Brings the text up to date, if it can be seen. */
  #follow(): void {
    if (this.#isEdited || find("#edit").clientWidth === 0) return;
    const scene = this.#player.session.beginning();
    const text = scene ? sceneText(scene) : "";
    if (!this.#base || sceneText(this.#base) !== text) this.#replace(text);
    this.#base = scene;
    this.#fault.textContent = scene ? "" : TOO_MANY;
  }

  #replace(text: string): void {
    const { doc } = this.#view.state;
    if (text !== doc.toString()) {
      this.#view.dispatch({
        changes: { from: 0, to: doc.length, insert: text },
        // Undo must not lead back to an empty editor.
        annotations: [automatic.of(true), Transaction.addToHistory.of(doc.length > 0)],
      });
    }
    this.#unmark();
  }

  #capture(): void {
    if (!this.#player.session.isListable) {
      this.#fault.textContent = TOO_MANY;
      return;
    }
    // What was typed before stays in its own draft.
    this.#draft = undefined;
    this.#replace(sceneText(this.#player.presentScene()));
    this.#isEdited = true;
    this.#store(false);
  }

  /** Returns whether the text is a sound scene. */
  #run(): boolean {
    try {
      const session = sceneSession(this.#view.state.doc.toString(), OWN_LABEL);
      const [typed, tuned] = [session.origin.scene, this.#player.session.beginning()];
      const merged = this.#base && typed && tuned && withSliders(this.#base, typed, tuned);
      if (merged) {
        session.sim.dispose();
        this.runScene(merged);
      } else {
        this.#open(session);
      }
      return true;
    } catch (error) {
      this.#mark(error);
      return false;
    }
  }

  #open(session: Session): void {
    this.#unmark();
    if (this.#isEdited) this.#draft ??= newDraft(this.#player.session.label);
    [this.#typed, this.#base, this.#isEdited] = [session, session.beginning(), false];
    this.#player.open(session, settingsFor(session, this.#player));
    if (this.#draft) this.#store(true);
    showInAddress(session, this.#draft?.key);
  }

  #mark(error: unknown): void {
    const { state } = this.#view;
    const message = messageOf(error);
    const range = locate(message, state.doc);
    this.#view.dispatch(setDiagnostics(state, [{ ...range, message, severity: "error" }]), {
      selection: { anchor: range.from },
      effects: EditorView.scrollIntoView(range.from, { y: "center" }),
    });
    this.#fault.textContent = `Line ${state.doc.lineAt(range.from).number}: ${message}`;
  }

  #unmark(): void {
    this.#view.dispatch(setDiagnostics(this.#view.state, []));
    this.#fault.textContent = "";
  }
}

function newDraft({ title }: Label) {
  return { key: newDraftKey(), title: title === OWN_LABEL.title ? title : `${title}, edited` };
}
