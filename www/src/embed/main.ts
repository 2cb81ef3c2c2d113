// embed.html: one element that fills an iframe, with its attributes taken from the address.
import type { StarwheelElement } from "starwheel";
import { type Address, readAddress } from "../link.js";
import { find } from "../page.js";
import { CHECK_INTERVAL, hasLeftView, MOST_CHECKED, openingSpeed } from "../preset-playback.js";
import "./style.css";

function elementFor({ attributes, scene, tuning }: Address): StarwheelElement {
  const element = document.createElement("starwheel-sim");
  for (const [name, value] of attributes) element.setAttribute(name, value);
  if (scene !== undefined) {
    element.scene = scene;
  } else if (attributes.has("preset") && !attributes.has("src")) {
    const speed = attributes.get("speed") ?? openingSpeed(attributes.get("preset"));
    element.setAttribute("speed", `${speed}`);
    // The element shows its own failures.
    setInterval(() => restartIfOutOfView(element).catch(() => {}), CHECK_INTERVAL);
  }
  element.addEventListener("load", () => {
    pageLoading.done();
    for (const [id, patch] of tuning) element.simulation?.setForce(id, patch).catch(fail);
  });
  element.addEventListener("error", () => pageLoading.done());
  return element;
}

async function restartIfOutOfView(element: StarwheelElement): Promise<void> {
  const sim = element.simulation;
  if (!sim || element.paused || sim.count > MOST_CHECKED) return;
  const [positions, velocities] = await Promise.all([sim.positions(), sim.velocities()]);
  // A reader who has zoomed out or panned to follow the bodies still sees them.
  const views = [sim.view, element.camera ?? {}];
  if (views.every((view) => hasLeftView(view, element, positions, velocities))) element.reset();
}

function fail(error: unknown): void {
  find("main").replaceChildren();
  pageLoading.fail(error);
}

addEventListener("hashchange", () => location.reload());
// With no library there is no element, and loading.js has said why.
if (customElements.get("starwheel-sim")) {
  readAddress(location).then((address) => find("main").append(elementFor(address)), fail);
}
