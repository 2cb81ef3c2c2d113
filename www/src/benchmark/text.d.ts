/** The text of a file, imported `with { type: "text" }`. */
declare module "*?text" {
  const text: string;
  export default text;
}
