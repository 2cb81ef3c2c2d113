// benchmark.html: the article's loop against Starwheel, on the visitor's own device.
import { messageOf } from "../errors.js";
import { find, startPage } from "../page.js";
import { ARTICLE_SOURCE } from "./article.js";
import { Board } from "./board.js";
import { type Results, race } from "./race.js";
import type { Runner } from "./runners.js";
import "./style.css";

async function runRace(board: Board): Promise<void> {
  const [button, progress] = [find<HTMLButtonElement>("#race"), find("#progress")];
  const results: Results = new Map();
  const stop = new AbortController();
  button.textContent = "Stop";
  button.onclick = () => stop.abort();
  const onTurn = ({ name }: Runner, count: number) => {
    board.show(results);
    progress.textContent = `${name}: ${count.toLocaleString("en")} stars…`;
  };
  progress.textContent = await race(results, onTurn, stop.signal).then(
    () => "Finished.",
    (error) => (stop.signal.aborted ? "Stopped." : `The race broke off: ${messageOf(error)}`),
  );
  board.show(results);
  button.textContent = "Race again";
  button.onclick = () => runRace(board);
}

startPage(() => {
  const board = new Board();
  board.show(new Map());
  find("#source").textContent = ARTICLE_SOURCE;
  find("#race").onclick = () => runRace(board);
});
