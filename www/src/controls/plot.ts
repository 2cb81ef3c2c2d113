import uPlotCss from "uplot/dist/uPlot.min.css";
import { brief } from "../numbers.js";
import { add, Control, type Figure } from "./control.js";
import { oneAtATime } from "./one-at-a-time.js";
import { PlotCanvas, styleSample } from "./plot-canvas.js";
import { type Row, type Source, sourceOf } from "./series.js";

/** A history keeps this many rows: 20 seconds on a 60 Hz screen. */
const MOST_ROWS = 1200;
/** Energy and rotation curves cost about a step, so a plot rests this many times as long as it read. */
const REST = 3;
/** Milliseconds. A quicker reading needs no rest. */
const QUICK_READ = 8;
/** The share of the rows by which a key moves the cursor. */
const KEY_STRIDES: Record<string, number | undefined> = {
  ArrowLeft: -0.04,
  ArrowRight: 0.04,
  Home: -1,
  End: 1,
};

/** The behaviour of `<starwheel-plot>`. */
export class Plot extends Control {
  readonly #title = add(this.content, "slot");
  readonly #legend = add(this.content, "ul");
  readonly #holder = add(this.content, "div", { className: "chart", role: "img", tabIndex: 0 });
  readonly #status = add(this.content, "span", { className: "unseen", role: "status" });
  readonly #canvas = new PlotCanvas(this.#holder);
  #source: Source | undefined;
  #rows: Row[] = [];
  /** The simulated time of the last row. */
  #time: number | undefined;
  /** The row that the reader is looking at, if any. */
  #cursor: number | undefined;
  #readouts: HTMLElement[] = [];
  /** Counts the changes of source, so that one that is out of date is dropped. */
  #edition = 0;

  constructor(host: HTMLElement) {
    super(host, uPlotCss);
    this.content.className = "plot";
    this.#title.part.add("label");
    this.#legend.part.add("legend");
    const holder = this.#holder;
    holder.addEventListener("pointermove", ({ clientX }) =>
      this.#point(this.#canvas.rowAt(clientX)),
    );
    holder.addEventListener("pointerleave", () => this.#point(undefined));
    holder.addEventListener("blur", () => this.#point(undefined));
    holder.addEventListener("keydown", (event) => this.#onKey(event));
    this.#describe([]);
  }

  override disconnect(): void {
    super.disconnect();
    this.#edition++;
    this.#source = undefined;
    this.#canvas.close();
  }

  protected override async onSetup(): Promise<void> {
    this.#edition++;
    this.#source = undefined;
  }

  protected async onLoad(figure: Figure): Promise<void> {
    const { host } = this;
    const edition = ++this.#edition;
    this.#source = undefined;
    const y = host.getAttribute("y")?.trim() ?? "";
    const source = await sourceOf(figure, y, host.getAttribute("x"));
    if (edition !== this.#edition) return;
    [this.#source, this.#rows] = [source, []];
    this.#time = this.#cursor = undefined;
    this.#describe(source.names);
    this.#canvas.open(source.names);
    this.#sample();
  }

  protected onFrame(): void {
    if (this.#source) this.#sample();
  }

  readonly #sample = oneAtATime(() =>
    this.withFigure(async ({ simulation }) => {
      const source = this.#source;
      if (!source) return;
      const start = performance.now();
      const rows = await source.read();
      if (source !== this.#source) return;
      // A change while it is paused replaces the last row.
      const end = simulation.time === this.#time ? -1 : undefined;
      this.#rows = source.isHistory ? [...this.#rows.slice(1 - MOST_ROWS, end), ...rows] : rows;
      this.#time = simulation.time;
      this.#draw();
      const spent = performance.now() - start;
      if (spent > QUICK_READ) await new Promise((resume) => setTimeout(resume, REST * spent));
    }),
  );

  #describe([x, ...lines]: string[]): void {
    this.#holder.ariaLabel = x ? `Plot of ${lines.join(", ")} against ${x}` : "An empty plot";
    this.#holder.setAttribute("aria-description", "The left and right arrow keys read its values.");
    this.#legend.replaceChildren();
    this.#readouts = lines.map((name, line) => {
      const item = add(this.#legend, "li");
      styleSample(add(item, "i"), line);
      item.append(`${name} `);
      return add(item, "span", { className: "readout" });
    });
  }

  /** The legend gives the values at the cursor, or else a history's latest. */
  #draw(): void {
    const latest = this.#source?.isHistory ? this.#rows.length - 1 : -1;
    const row = this.#rows[this.#cursor ?? latest];
    for (const [line, readout] of this.#readouts.entries()) {
      const value = row?.[line + 1] ?? null;
      readout.textContent = value === null ? "" : brief(value);
    }
    this.#canvas.draw(this.#rows, this.#cursor);
  }

  #point(row: number | undefined): void {
    this.#cursor = row;
    this.#draw();
  }

  #onKey(event: KeyboardEvent): void {
    const [share, last] = [KEY_STRIDES[event.key], this.#rows.length - 1];
    if (!share || last < 0 || event.altKey || event.metaKey) return;
    event.preventDefault();
    const stride = Math.sign(share) * Math.ceil(Math.abs(share) * last);
    const cursor = Math.min(Math.max((this.#cursor ?? last) + stride, 0), last);
    this.#point(cursor);
    const values = this.#rows[cursor]?.map((value) => (value === null ? "none" : brief(value)));
    const phrases = this.#source?.names.map((name, column) => `${name} ${values?.[column]}`);
    this.#status.textContent = phrases?.join(", ") ?? "";
  }
}
