// Draws rows with uPlot, in the font and the colour of the page.
import uPlot from "uplot";
import { brief } from "../numbers.js";
import type { Row } from "./series.js";

/** After the page's own colour, mid tones that show on white and on black. Dashes also tell them apart. */
const COLORS = ["currentcolor", "#2f7fd6", "#d9730d", "#a35bd0", "#189a6c", "#d6456b"];
const DASHES = [[], [7, 4], [2, 3]];
const BORDERS = ["solid", "dashed", "dotted"];

/** Makes `sample` look like the line of that index, for a legend. */
export function styleSample(sample: HTMLElement, line: number): void {
  const [border, color] = [BORDERS[line % BORDERS.length], COLORS[line % COLORS.length]];
  sample.style.borderTop = `2px ${border} ${color}`;
}

/** The least and the greatest of the numbers. */
function extent(values: Row): [number, number] {
  const numbers = values.filter((value) => value !== null);
  return numbers.length > 0 ? [Math.min(...numbers), Math.max(...numbers)] : [0, 1];
}

/** A range about a constant must not magnify its rounding errors. */
function padded([least, most]: [number, number], share: number): [number, number] {
  const size = Math.max(Math.abs(least), Math.abs(most));
  const margin = most - least > 1e-6 * size ? share * (most - least) : 0.1 * size || 1;
  return [least >= 0 ? Math.max(least - margin, 0) : least - margin, most + margin];
}

/** Ticks with as many figures as it takes to tell them apart. */
function tickLabels(_: uPlot, ticks: number[], _axis: number, _space: number, step: number) {
  const figures = (tick: number) => Math.ceil(Math.log10(Math.abs(tick) / step + 1)) + 2;
  return ticks.map((tick) => brief(tick, Math.min(figures(tick), 12)));
}

export class PlotCanvas {
  readonly #holder: HTMLElement;
  readonly #sizes = new ResizeObserver(() => this.#chart?.setSize(this.#size));
  #chart: uPlot | undefined;
  #rows: Row[] = [];
  #cursor: number | undefined;

  constructor(holder: HTMLElement) {
    this.#holder = holder;
  }

  get #size() {
    return { width: this.#holder.clientWidth, height: this.#holder.clientHeight };
  }

  /** Starts an empty chart. `names` are those of x and of each line. */
  open([label, ...lines]: string[]): void {
    this.close();
    const style = getComputedStyle(this.#holder);
    const font = `${Math.round(Number.parseFloat(style.fontSize))}px ${style.fontFamily}`;
    const grid = { stroke: "#88888833", width: 1 };
    const axis = {
      font,
      labelFont: font,
      stroke: () => style.color,
      grid,
      ticks: { show: false },
      values: tickLabels,
    };
    const series = lines.map((_, line) => ({
      stroke: () => COLORS[line % COLORS.length]?.replace("currentcolor", style.color) ?? "",
      dash: DASHES[line % DASHES.length]?.map((length) => length * devicePixelRatio),
      width: 2,
      points: { show: false },
      paths: (chart: uPlot) => ({ stroke: this.#path(chart, line + 1) }),
    }));
    const options: uPlot.Options = {
      ...this.#size,
      legend: { show: false },
      cursor: { show: false },
      padding: [8, 14, 0, 0],
      series: [{}, ...series],
      scales: {
        x: { time: false, range: () => padded(extent(this.#rows.map(([x]) => x ?? null)), 0) },
        y: { range: () => padded(extent(this.#rows.flatMap((row) => row.slice(1))), 0.08) },
      },
      axes: [
        { ...axis, label, size: 24, labelSize: 20, space: 70 },
        {
          ...axis,
          size: (_, labels) => 12 + 8 * Math.max(3, ...(labels ?? []).map(({ length }) => length)),
        },
      ],
      hooks: { draw: [(chart) => this.#drawCursor(chart, style.color)] },
    };
    this.#chart = new uPlot(options, [[], ...lines.map(() => [])], this.#holder);
    this.#sizes.observe(this.#holder);
  }

  close(): void {
    this.#sizes.disconnect();
    this.#chart?.destroy();
    this.#chart = undefined;
    this.#rows = [];
  }

  /** Shows `rows`, with a mark at the one of the index `cursor`. */
  draw(rows: Row[], cursor: number | undefined): void {
    [this.#rows, this.#cursor] = [rows, cursor];
    // uPlot needs x in order, which a path need not be. So it gets a placeholder, and draws `#path`.
    const columns = this.#chart?.series.map(() => [0, 1]);
    if (columns) this.#chart?.setData(columns as uPlot.AlignedData);
  }

  /** The index of the row that is drawn nearest to a pointer. */
  rowAt(clientX: number): number | undefined {
    const chart = this.#chart;
    if (!chart || this.#rows.length === 0) return undefined;
    const wanted = chart.posToVal(clientX - chart.over.getBoundingClientRect().left, "x");
    const gaps = this.#rows.map(([x]) => Math.abs((x ?? Infinity) - wanted));
    return gaps.indexOf(Math.min(...gaps));
  }

  #path(chart: uPlot, column: number): Path2D {
    const path = new Path2D();
    let isJoined = false;
    for (const { 0: x, [column]: y } of this.#rows) {
      const isPoint = typeof x === "number" && typeof y === "number";
      if (isPoint) {
        path[isJoined ? "lineTo" : "moveTo"](
          chart.valToPos(x, "x", true),
          chart.valToPos(y, "y", true),
        );
      }
      isJoined = isPoint;
    }
    return path;
  }

  #drawCursor(chart: uPlot, color: string): void {
    const x = this.#rows[this.#cursor ?? -1]?.[0];
    if (typeof x !== "number") return;
    chart.ctx.save();
    chart.ctx.fillStyle = color;
    chart.ctx.fillRect(chart.valToPos(x, "x", true), chart.bbox.top, 1, chart.bbox.height);
    chart.ctx.restore();
  }
}
