// The caption over the picture, and the buttons under it.
import { find } from "../page.js";
import type { Stage } from "./stage.js";

export function connectTransport(stage: Stage): void {
  const [pause, speed] = [find("#pause"), find<HTMLSelectElement>("#speed")];
  pause.onclick = () => (stage.paused = !stage.paused);
  speed.onchange = () => (stage.speed = Number(speed.value));
  find("#step").onclick = () => stage.step();
  find("#restart").onclick = () => stage.restart();
  find("#refit").onclick = () => stage.refit();

  stage.on("change", () => {
    pause.textContent = stage.paused ? "Play" : "Pause";
    speed.value = `${stage.speed}`;
  });
  stage.on("open", () => {
    const { title, about } = stage.session.label;
    find("#title").textContent = title;
    find("#about").textContent = about;
    stage.canvas.setAttribute("aria-label", `${title}. ${about}`);
    document.title = `${title} · Starwheel playground`;
  });
}
