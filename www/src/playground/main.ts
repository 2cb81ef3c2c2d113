// playground.html. A Stage plays a Session; every other part listens to the stage and acts on it.
import { find, startPage } from "../page.js";
import { linkedSession } from "./address.js";
import { connectArrivals } from "./arrivals.js";
import { Editor } from "./editor.js";
import { connectGallery, presetSession } from "./gallery.js";
import { Keyboard } from "./keyboard.js";
import { complain, notify } from "./notice.js";
import { Plots } from "./plots.js";
import { Pointer } from "./pointer.js";
import { Sharing } from "./sharing.js";
import { connectSliders } from "./sliders.js";
import { Stage } from "./stage.js";
import { showTab } from "./tabs.js";
import { connectTransport } from "./transport.js";
import "./layout.css";
import "./panels.css";

const FIRST_PRESET = "galaxies";

startPage(async () => {
  const linked = await linkedSession().catch((error) => ({ error }));
  const session = linked && !("error" in linked) ? linked : presetSession(FIRST_PRESET);
  const stage = new Stage(find("#view"), session);
  stage.on("fail", complain);
  stage.on("start", () => notify(""));
  connectTransport(stage);
  connectGallery(stage);
  connectSliders(stage);
  connectArrivals(stage, new Editor(stage));
  for (const Part of [Pointer, Keyboard, Plots, Sharing]) new Part(stage);

  // Whoever follows a shared link has a scene already, and has no need of the gallery yet.
  if (location.hash.startsWith("#scene=") && session === linked) showTab("tune");
  stage.open(session);
  if (linked && "error" in linked) complain(linked.error, "This link cannot be opened");
  else notify("Drag to move the view or to throw a body. Scroll or pinch to zoom.");
});
