// embed.html: one element that fills an iframe, with its attributes taken from the address.
import { messageOf } from "../errors.js";
import { decodeScene } from "../link.js";
import "./style.css";

const VALUES = ["preset", "count", "seed", "src", "speed", "alt"];
const FLAGS = ["paused", "controls"];

async function elementFor({ search, hash }: Location): Promise<HTMLElement> {
  const element = document.createElement("starwheel-sim");
  for (const [name, value] of new URLSearchParams(search)) {
    if (VALUES.includes(name)) element.setAttribute(name, value);
    if (FLAGS.includes(name)) element.toggleAttribute(name, value !== "false" && value !== "0");
  }
  const PREFIX = "#scene=";
  if (hash.startsWith(PREFIX)) element.scene = await decodeScene(hash.slice(PREFIX.length));
  return element;
}

function fault(error: unknown): HTMLElement {
  const message = document.createElement("p");
  message.className = "fault";
  message.setAttribute("role", "alert");
  message.textContent = `This simulation cannot run: ${messageOf(error)}`;
  return message;
}

async function show(): Promise<void> {
  const content = await elementFor(location).catch(fault);
  document.querySelector("main")?.replaceChildren(content);
}

addEventListener("hashchange", show);
show();
