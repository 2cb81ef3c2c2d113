// The tabs are radio buttons, and layout.css shows the panel of the one that is checked.
import { find } from "../page.js";

export function showTab(name: "scenes" | "tune" | "plots" | "edit" | "share"): void {
  find(`#tabs [value="${name}"]`).click();
}
