// The README and the manual, as tests read them.
import { filesIn } from "./paths.mjs";

export const PAGES = ["README.md", ...filesIn("docs", ".md")];

/** The code in each fence of `language`. A fence that is also marked "fragment" is left out. */
export function fenced(markdown, language) {
  const fence = new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\`$`, "gm");
  return Array.from(markdown.matchAll(fence), ([, code]) => code);
}
