import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { bracketMatching, HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { Scene } from "starwheel";
import { messageOf } from "../errors.js";
import { find } from "../page.js";
import { locate } from "./locate.js";
import { sceneSession } from "./opening.js";
import { sceneText } from "./saving.js";
import { MOST_LISTED, type Session } from "./session.js";
import type { Stage } from "./stage.js";
import { showTab } from "./tabs.js";

const COLORS = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--accent)" },
  { tag: tags.string, color: "var(--green)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--warm)" },
]);

const TOO_MANY = `There are too many bodies to edit as text; the most is ${MOST_LISTED.toLocaleString("en")}.`;

/** The Edit panel. Its text follows the sliders until the visitor types, and never after. */
export class Editor {
  readonly #stage: Stage;
  readonly #view: EditorView;
  readonly #fault = find("#fault");
  /** Whether the text holds work that has not been run. */
  #isDraft = false;
  /** The session that was made from the text, whose layout is then left as it was typed. */
  #typed: { session: Session; text: string } | undefined;

  constructor(stage: Stage) {
    this.#stage = stage;
    this.#view = new EditorView({
      parent: find("#editor"),
      extensions: [
        keymap.of([
          { key: "Mod-Enter", run: () => this.#run() },
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        [history(), lineNumbers(), bracketMatching(), json(), syntaxHighlighting(COLORS)],
        EditorView.lineWrapping,
        EditorView.theme({}, { dark: true }),
        EditorView.contentAttributes.of({ "aria-label": "The scene, as JSON", tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged }) => (this.#isDraft ||= docChanged)),
      ],
    });
    find("#run").onclick = () => this.#run();
    find("#capture").onclick = () => this.#capture();
    find("#tabs").addEventListener("change", () => this.#follow());
    stage.on("open", () => {
      this.#isDraft = false;
      this.#follow();
    });
  }

  /** Shows `text` with what is wrong in it, such as a file that would not open. */
  showFaulty(text: string, error: unknown): void {
    showTab("edit");
    this.#replace(text);
    this.#isDraft = true;
    this.#mark(error);
  }

  /** Brings the text up to date, if it can be seen. */
  #follow(): void {
    if (this.#isDraft || find("#edit").clientWidth === 0) return;
    const { session } = this.#stage;
    const scene = session.beginning();
    const text = scene ? sceneText(scene) : "";
    if (this.#typed?.session !== session || this.#typed.text !== text) this.#replace(text);
    this.#fault.textContent = scene ? "" : TOO_MANY;
  }

  #replace(text: string): void {
    const { state } = this.#view;
    if (text !== state.doc.toString()) {
      this.#view.dispatch({ changes: { from: 0, to: state.doc.length, insert: text } });
    }
    this.#isDraft = false;
    this.#unmark();
  }

  #capture(): void {
    const stage = this.#stage;
    if (stage.session.isListable) {
      this.#replace(sceneText(stage.dressed(stage.sim.toScene())));
      this.#isDraft = true;
    } else {
      this.#fault.textContent = TOO_MANY;
    }
  }

  #run(): true {
    try {
      const label = { title: "Your scene", about: "" };
      const session = sceneSession(this.#view.state.doc.toString(), label);
      this.#typed = { session, text: sceneText(session.beginning() as Scene) };
      this.#unmark();
      this.#stage.open(session);
    } catch (error) {
      this.#mark(error);
    }
    return true;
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
