// What the games share: a status line, keys and touch buttons, a game loop, and a pen.
// biome-ignore-all lint/correctness/noUnusedVariables: the games call these from their own scripts

/**
 * Starts Starwheel, and then `game` on the page's canvas.
 * @param {(canvas: HTMLCanvasElement) => void} game
 */
async function startGame(game) {
  try {
    await Starwheel.init();
    document.querySelector("main")?.removeAttribute("hidden");
    game(/** @type {HTMLCanvasElement} */ (document.querySelector("canvas")));
    pageLoading.done();
  } catch (error) {
    pageLoading.fail(error);
  }
}

/**
 * Puts `text` in an element of the page.
 * @param {string} selector
 * @param {string} text
 */
function say(selector, text) {
  const element = document.querySelector(selector);
  // A screen reader would repeat a message that was set again.
  if (element && element.textContent !== text) element.textContent = text;
}

/**
 * Calls `frame` at each refresh of the screen, with the seconds since the last. A long gap, as
 * when a hidden tab comes back, counts as a short one.
 * @param {(seconds: number) => void} frame
 */
function everyFrame(frame) {
  let last = performance.now();
  requestAnimationFrame(function onRefresh() {
    const now = performance.now();
    frame(Math.min((now - last) / 1000, 0.1));
    last = now;
    requestAnimationFrame(onRefresh);
  });
}

/**
 * Connects each `<button value="fire" data-keys="Space KeyX">` to its keys and to touch. It returns
 * a function that gives the values that are held, or were tapped since its last call.
 * @returns {() => Set<string>}
 */
function watchControls() {
  const held = new Set();
  const tapped = new Set();
  for (const button of document.querySelectorAll("button")) {
    const press = (/** @type {boolean} */ isDown) => {
      if (isDown) tapped.add(button.value);
      held[isDown ? "add" : "delete"](button.value);
      button.classList.toggle("held", isDown);
    };
    const onKey = (/** @type {KeyboardEvent} */ event) => {
      const isChord = event.type === "keydown" && (event.ctrlKey || event.metaKey || event.altKey);
      if (isChord || !button.dataset.keys?.split(" ").includes(event.code)) return;
      event.preventDefault();
      press(event.type === "keydown");
    };
    addEventListener("keydown", onKey);
    addEventListener("keyup", onKey);
    addEventListener("blur", () => press(false));
    button.onpointerdown = ({ pointerId }) => {
      button.setPointerCapture(pointerId);
      press(true);
    };
    button.onpointerup = button.onpointercancel = () => press(false);
    // A click that no pointer made comes from Enter, or from a screen reader.
    button.onclick = ({ detail }) => detail === 0 && tapped.add(button.value);
    button.oncontextmenu = (event) => event.preventDefault();
  }
  return () => {
    const pressed = new Set([...held, ...tapped]);
    tapped.clear();
    return pressed;
  };
}

/**
 * The canvas's own context, set to draw over a renderer's picture in the world's units.
 * @param {HTMLCanvasElement} canvas
 * @param {Starwheel.Renderer} renderer
 */
function worldPen(canvas, renderer) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const ratio = canvas.width / canvas.clientWidth;
  const [x, y] = renderer.toScreen([0, 0]);
  const [right, up] = renderer.toScreen([1, 1]);
  pen.setTransform((right - x) * ratio, 0, 0, (up - y) * ratio, x * ratio, y * ratio);
  return pen;
}
