// playground.html. A Player plays a Session; every other part listens to the player and acts on it.
import { find, startPage } from "../page.js";
import { connectAdding } from "./adding.js";
import { Editor } from "./editor.js";
import { connectGallery } from "./gallery.js";
import { connectInteraction } from "./interaction.js";
import { connectKeyList } from "./key-list.js";
import { firstRequest, Loader, readRequest } from "./loading.js";
import { restartWhenOutOfView, warnOfSlowSteps } from "./monitors.js";
import { complain, notify } from "./notice.js";
import { connectOwnScenes } from "./own-scenes.js";
import { Player } from "./player.js";
import { Plots } from "./plots.js";
import { Sharing } from "./sharing.js";
import { connectTransport } from "./transport.js";
import { connectTunePanel } from "./tune-panel.js";
import "./layout.css";
import "./panels.css";

startPage(async () => {
  let failure: unknown;
  const request = await readRequest().catch((error) => {
    failure = error;
    return firstRequest();
  });
  const player = new Player(find("#view"), request.session);
  player.on("fail", complain);
  player.on("start", () => notify(""));
  const editor = new Editor(player);
  const loader = new Loader(player, editor);
  connectTransport(player);
  connectInteraction(player);
  connectOwnScenes(loader);
  connectGallery(player, loader);
  connectTunePanel(player);
  connectAdding(player, editor);
  connectKeyList();
  new Plots(player);
  new Sharing(player, editor);
  restartWhenOutOfView(player);
  warnOfSlowSteps(player);

  loader.openRequest(request);
  if (failure) complain(failure, "This link cannot be opened");
  else notify("Drag to move the view or to throw a body. Scroll or pinch to zoom.");
});
