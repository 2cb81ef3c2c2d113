// Using a page as a visitor does: fingers on the screen, and eyes on the picture.

/** Returns a function that puts fingers at the given [x, y] places, and lifts them with none. */
export async function touchScreen(page) {
  const devtools = await page.context().newCDPSession(page);
  let down = 0;
  return async (...places) => {
    const type =
      places.length === 0 ? "touchEnd" : places.length > down ? "touchStart" : "touchMove";
    down = places.length;
    const touchPoints = places.map(([x, y], id) => ({ x, y, id }));
    await devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  };
}

/** The middle of an element, in the viewport. */
export async function middleOf(page, selector) {
  const { x, y, width, height } = await page.locator(selector).boundingBox();
  return [x + width / 2, y + height / 2];
}

/**
 * Where the pixels of the colour `rgb` are on the first canvas: their centre in the viewport, and
 * the radius of a disc of their area.
 */
export function blobOf(page, rgb) {
  return page.evaluate((rgb) => {
    const canvas = document.querySelector("canvas");
    const { width, height } = canvas;
    const copy = new OffscreenCanvas(width, height).getContext("2d");
    copy.drawImage(canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, width, height);
    let [count, x, y] = [0, 0, 0];
    for (let i = 0; i < width * height; i++) {
      const away = (channel) => Math.abs(data[4 * i + channel] - rgb[channel]);
      if (away(0) + away(1) + away(2) > 60) continue;
      [count, x, y] = [count + 1, x + (i % width) + 0.5, y + Math.floor(i / width) + 0.5];
    }
    const box = canvas.getBoundingClientRect();
    const scale = box.width / width;
    const centre = [box.left + (x / count) * scale, box.top + (y / count) * scale];
    return { centre, radius: Math.sqrt(count / Math.PI) * scale };
  }, rgb);
}

/** Playwright's settings for a small phone. */
export function smallPhone(width, height) {
  return { viewport: { width, height }, hasTouch: true, isMobile: true };
}

/** The text of those matching elements that are not wholly on screen, or that their text overflows. */
export function misfits(page, selector) {
  return page.$$eval(selector, (elements) => {
    const fits = (element) => {
      const { left, top, right, bottom, width } = element.getBoundingClientRect();
      const { clientWidth, clientHeight } = document.documentElement;
      const isOnScreen = left >= 0 && top >= 0 && right <= clientWidth && bottom <= clientHeight;
      return width > 0 && isOnScreen && element.scrollWidth <= element.clientWidth;
    };
    return elements.filter((element) => !fits(element)).map(({ textContent }) => textContent);
  });
}
