// What the custom elements share: reading attributes, and taking a style sheet.
import { refuse } from "./input/values.js";

/** The number in an attribute, or undefined if there is no such attribute. */
export function numberAttribute(element: Element, name: string): number | undefined {
  const text = element.getAttribute(name);
  if (text === null) return undefined;
  if (text.trim() && Number.isFinite(Number(text))) return Number(text);
  throw refuse(`the attribute ${name}`, "a plain number", text);
}

/** Whether an attribute is on. React 18 writes one that is off as "false". */
export function flagAttribute(element: Element, name: string): boolean {
  return (element.getAttribute(name) ?? "false") !== "false";
}

export function setFlagAttribute(element: Element, name: string, on: boolean): void {
  if (on === flagAttribute(element, name)) return;
  if (on) element.setAttribute(name, "");
  else element.removeAttribute(name);
}

/** A property that was set before the element was defined would hide its accessor. */
export function upgradeProperties(element: Element, names: string[]): void {
  for (const name of names) {
    if (!Object.hasOwn(element, name)) continue;
    const value = Reflect.get(element, name);
    Reflect.deleteProperty(element, name);
    Reflect.set(element, name, value);
  }
}

/** The window whose document holds `node`, which may not be the one that runs this script. */
export function windowOf(node: Element): typeof window {
  return node.ownerDocument.defaultView ?? window;
}

/**
 * Styles a shadow root with no <style>, which strict sites bar. A sheet belongs to one document, so
 * call this whenever the host is connected.
 */
export function adoptStyle(root: ShadowRoot, css: string): void {
  if (root.adoptedStyleSheets.length > 0) return;
  const sheet = new (windowOf(root.host).CSSStyleSheet)();
  sheet.replaceSync(css);
  root.adoptedStyleSheets = [sheet];
}
