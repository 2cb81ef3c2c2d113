// The ways in which a scene arrives from outside: the address, the file dialog, and a drop.
import { find } from "../page.js";
import { linkedSession } from "./address.js";
import type { Editor } from "./editor.js";
import { complain } from "./notice.js";
import { readFile, sessionOf } from "./opening.js";
import type { Stage } from "./stage.js";

/** A faulty scene of more characters than this is not put in the editor. */
const MOST_SHOWN = 2_000_000;

/** Opens what the address asks for. */
async function followLink(stage: Stage): Promise<void> {
  try {
    const session = await linkedSession();
    if (session) stage.open(session);
  } catch (error) {
    complain(error, "This link cannot be opened");
  }
}

async function openFile(stage: Stage, editor: Editor, file: File | undefined): Promise<void> {
  if (!file) return;
  let text: string | undefined;
  try {
    const contents = await readFile(file);
    if ("scene" in contents) text = contents.scene;
    stage.open(sessionOf(contents, file.name));
    history.replaceState(null, "", "#");
  } catch (error) {
    if (text && text.length <= MOST_SHOWN) editor.showFaulty(text, error);
    complain(error, `${file.name} cannot be opened`);
  }
}

export function connectArrivals(stage: Stage, editor: Editor): void {
  addEventListener("hashchange", () => followLink(stage));

  const chooser = find<HTMLInputElement>("#file");
  find("#open").onclick = () => chooser.click();
  chooser.onchange = async () => {
    await openFile(stage, editor, chooser.files?.[0]);
    // Otherwise the same file could not be chosen again.
    chooser.value = "";
  };

  // These listen on the way down, or the editor would paste a file that is dropped on it.
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    const onDrag = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") openFile(stage, editor, event.dataTransfer.files[0]);
    };
    addEventListener(type, onDrag, { capture: true });
  }
}
