// Drives the second embed from its slider. The other two need no script.

{
  const embed = /** @type {Starwheel.StarwheelElement} */ (document.querySelector("#launch"));
  const slider = /** @type {HTMLInputElement} */ (document.querySelector("#speed"));
  const CANNONBALL = 1;
  pageLoading.done();

  slider.addEventListener("input", async () => {
    const speed = slider.valueAsNumber;
    slider.nextElementSibling?.replaceChildren(`${speed.toFixed(1)} km/s`);
    await embed.ready;
    const scene = embed.scene;
    Object.assign(scene?.bodies?.[CANNONBALL] ?? {}, { velocity: [speed, 0] });
    embed.scene = scene;
  });
}
