// benchmark.html: the article's loop against Starwheel, on the visitor's own device.
import { messageOf } from "../errors.js";
import { find, startPage } from "../page.js";
import { ARTICLE_SOURCE } from "./article.js";
import { Board } from "./board.js";
import { type Results, race } from "./race.js";
import type { Runner } from "./runners.js";
import { verdict } from "./verdict.js";
import "./style.css";

/** The second click of a double click would undo the first, so it is ignored. */
function offer(label: string, action: () => void): void {
  const button = find("#race");
  button.textContent = label;
  button.onclick = ({ detail }) => detail < 2 && action();
}

async function runRace(board: Board): Promise<void> {
  const progress = find("#progress");
  const results: Results = new Map();
  const stop = new AbortController();
  offer("Stop", () => stop.abort());
  find("#verdict").textContent = "";
  const onTurn = ({ name }: Runner, count: number) => {
    board.show(results);
    progress.textContent = `${name}: ${count.toLocaleString("en")} stars…`;
  };
  progress.textContent = await race(results, onTurn, stop.signal).then(
    () => "",
    (error) => (stop.signal.aborted ? "Stopped." : `The race broke off: ${messageOf(error)}`),
  );
  board.show(results);
  find("#verdict").textContent = verdict(results);
  offer("Race again", () => runRace(board));
}

startPage(() => {
  const board = new Board();
  board.show(new Map());
  find("#source").textContent = ARTICLE_SOURCE;
  offer("Start the race", () => runRace(board));
});
