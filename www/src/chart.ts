// uPlot, in the site's colours.
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";

/** The value of a colour that site.css names, such as "accent". */
export function siteColor(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/** An axis whose ticks are written by `format`. */
export function axis(format: (value: number) => string, options: uPlot.Axis): uPlot.Axis {
  return {
    stroke: siteColor("quiet"),
    font: "11px system-ui, sans-serif",
    labelFont: "13px system-ui, sans-serif",
    grid: { stroke: "#ffffff12", width: 1 },
    ticks: { show: false },
    values: (_, ticks) => ticks.map((tick) => (tick === null ? "" : format(tick))),
    ...options,
  };
}

/** An empty chart that keeps filling `holder`, whose size must not depend on its content. */
export function chartIn(
  holder: HTMLElement,
  options: Omit<uPlot.Options, "width" | "height">,
): uPlot {
  const bare = { legend: { show: false }, cursor: { show: false }, width: 300, height: 100 };
  const chart = new uPlot(
    { ...bare, ...options },
    [[], ...options.series.slice(1).map(() => [])],
    holder,
  );
  new ResizeObserver(() => {
    const { clientWidth: width, clientHeight: height } = holder;
    if (width > 0 && height > 0) chart.setSize({ width, height });
  }).observe(holder);
  return chart;
}
