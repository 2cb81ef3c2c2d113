// The article's loop, in a worker. A page opened from a file can make a worker only out of text.
import type * as Article from "../../../benches/article.mjs";
import source from "../../../benches/article.mjs?text" with { type: "text" };

/** The loop's own code, as it is run. */
export const ARTICLE_SOURCE = source.replace(/^export /gm, "");

/** The worker's side. It is sent there as text, so it may use nothing from around it. */
function serve(startsAt: typeof Article.starsAt, step: typeof Article.stepStars): void {
  let stars: Article.Star[] = [];
  self.onmessage = ({ data }: MessageEvent<Float64Array | number>) => {
    if (typeof data === "number") for (let i = 0; i < data; i++) step(stars);
    else stars = startsAt(data);
    postMessage(null);
  };
}

/** Stars that the article's loop moves. */
export class ArticleWorker {
  readonly #url = URL.createObjectURL(
    new Blob([ARTICLE_SOURCE, `(${serve})(starsAt, stepStars);`], { type: "text/javascript" }),
  );
  readonly #worker = new Worker(this.#url);

  /** Starts with stars at the flat `positions`. */
  static async create(positions: Float64Array): Promise<ArticleWorker> {
    const article = new ArticleWorker();
    await article.#ask(positions);
    return article;
  }

  #ask(message: Float64Array | number): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.#worker.onmessage = resolve;
      this.#worker.onerror = () => reject(new Error("this site does not allow workers"));
      this.#worker.postMessage(message);
    });
  }

  async step(steps: number): Promise<void> {
    await this.#ask(steps);
  }

  dispose(): void {
    this.#worker.terminate();
    URL.revokeObjectURL(this.#url);
  }
}
