// The first article's own scene, by its loop and by the direct solver.
import { starsAt, stepStars } from "../article.mjs";
import { race } from "../measure.mjs";

export default {
  "1,000 stars"({ Starwheel, row }) {
    const sim = Starwheel.Simulation.preset("classic", { count: 1000 });
    const stars = starsAt(sim.positions());
    const { article, direct } = race(
      { article: () => stepStars(stars), direct: () => sim.step() },
      { calls: 20 },
    );
    const positions = sim.positions();
    const gaps = stars.map(({ x, y }, i) =>
      Math.hypot(x - positions[2 * i], y - positions[2 * i + 1]),
    );
    const quality = `within ${Math.max(...gaps).toExponential(0)} pixels of the article's loop`;
    const work = "classic rules, 1,000 stars";
    row({ work, engine: "the article's loop", ...article });
    row({ work, engine: "Starwheel, direct", ...direct, target: 0.17, quality });
    sim.dispose();
  },
};
