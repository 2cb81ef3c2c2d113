import type uPlot from "uplot";
import { axis, chartIn, siteColor } from "../chart.js";
import { brief } from "../numbers.js";
import { append, find } from "../page.js";
import { COUNTS, type Results, starsInATick, TICK } from "./race.js";
import { RUNNERS } from "./runners.js";

/** An axis with a tick at each power of ten, from 10 ** `first` to 10 ** `last`. */
function decades(first: number, last: number, label: string, format: (value: number) => string) {
  const splits = Array.from({ length: last - first + 1 }, (_, i) => 10 ** (first + i));
  return axis(format, { label, splits: () => splits, filter: (_, ticks) => ticks });
}

function score(times: number[]): string {
  const stars = starsInATick(times);
  if (stars) return stars.toLocaleString("en", { maximumSignificantDigits: 2 });
  const reached = COUNTS[times.length - 1];
  if (!reached) return "–";
  return `${(times[0] ?? 0) > TICK ? `under ${COUNTS[0]}` : `${reached.toLocaleString("en")}+`}`;
}

/** The scores, the plot and the table. */
export class Board {
  readonly #chart: uPlot;
  readonly #scores: HTMLElement[];

  constructor() {
    this.#scores = RUNNERS.map(({ name, about, color }) => {
      append(find("thead tr"), "th", name).setAttribute("scope", "col");
      const card = append(find("#scores"), "li");
      card.style.setProperty("--runner", siteColor(color));
      append(card, "span", name);
      const figure = append(card, "strong");
      append(card, "small", about);
      return figure;
    });
    const compact = new Intl.NumberFormat("en", { notation: "compact" }).format;
    this.#chart = chartIn(find("#plot"), {
      scales: {
        x: { time: false, distr: 3, range: () => [80, 1.25e6] },
        y: { distr: 3, range: () => [1e-3, 2000] },
      },
      axes: [
        { ...decades(2, 6, "stars", compact), size: 26 },
        decades(-3, 3, "milliseconds a step (dashed: the tick)", brief),
      ],
      series: [
        {},
        { stroke: siteColor("quiet"), dash: [6, 6], points: { show: false } },
        ...RUNNERS.map(({ color }) => ({
          stroke: siteColor(color),
          width: 2,
          points: { show: true, size: 7, fill: siteColor(color) },
        })),
      ],
    });
  }

  show(results: Results): void {
    const columns = RUNNERS.map((runner) => results.get(runner) ?? []);
    const lines = columns.map((times) => COUNTS.map((_, round) => times[round] ?? null));
    this.#chart.setData([COUNTS, COUNTS.map(() => TICK), ...lines]);
    for (const [index, figure] of this.#scores.entries()) {
      figure.textContent = score(columns[index] ?? []);
    }

    const rounds = Math.max(...columns.map((times) => times.length));
    find("table").hidden = rounds === 0;
    find("tbody").replaceChildren();
    for (const [round, count] of COUNTS.slice(0, rounds).entries()) {
      const row = append(find("tbody"), "tr");
      append(row, "th", count.toLocaleString("en")).setAttribute("scope", "row");
      for (const { [round]: time } of columns)
        append(row, "td", time === undefined ? "" : brief(time));
    }
  }
}
