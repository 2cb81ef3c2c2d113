// The caption over the picture, and the buttons under it.
import { find } from "../page.js";
import type { Player } from "./player.js";

export function connectTransport(player: Player): void {
  const [pause, speed] = [find("#pause"), find<HTMLSelectElement>("#speed")];
  pause.onclick = () => (player.paused = !player.paused);
  speed.onchange = () => (player.speed = Number(speed.value));
  find("#step").onclick = () => player.step();
  find("#restart").onclick = () => player.restart();

  player.on("change", () => {
    pause.textContent = player.paused ? "Play" : "Pause";
    speed.value = `${player.speed}`;
    // An address may ask for a speed that the list lacks.
    if (!speed.value) speed.add(new Option(`${player.speed}×`, `${player.speed}`, false, true));
  });
  player.on("open", () => {
    const { title, about } = player.session.label;
    find("#title").textContent = title;
    find("#about").textContent = about;
    player.canvas.setAttribute("aria-label", `${title}. ${about}`);
    document.title = `${title} · Starwheel playground`;
  });
}
