/** A number to a few significant figures, with an exponent only where it would be long. */
export function brief(value: number, figures = 3): string {
  const size = Math.abs(value);
  if (size === 0 || (size >= 1e-3 && size < 1e5)) return `${Number(value.toPrecision(figures))}`;
  return value.toExponential(figures - 1).replace(/\.?0*e\+?/, "e");
}
