import type { Mode } from "../interact/types.js";
import { type InteractionOwner, interact } from "./interaction.js";
import { type Audience, Player } from "./player.js";
import type { Surface } from "./surface.js";
import { watch } from "./watch.js";

/** One stay of the element in a page, with all that must be stopped when it leaves. */
export class Visit {
  visible = false;
  /** Whether the scene has been asked for, by being seen or through `ready`. */
  wanted: boolean;
  loading = false;
  /** Set once a scene has loaded. */
  player: Player | undefined;
  readonly #end = new AbortController();
  #opening: Promise<Player> | undefined;
  #watch: { document: Document; end: AbortController } | undefined;
  #input: { player: Player; modes: string; end: AbortController } | undefined;

  constructor(wanted: boolean) {
    this.wanted = wanted;
  }

  get ended(): AbortSignal {
    return this.#end.signal;
  }

  /** Watches the surroundings of `element`, afresh if it has moved to another document. */
  watch(element: Element, onChange: () => void): void {
    if (this.#watch?.document === element.ownerDocument) return;
    this.#watch?.end.abort();
    this.#watch = { document: element.ownerDocument, end: new AbortController() };
    this.visible = false;
    const watcher = {
      onVisibility: (visible: boolean) => {
        this.visible = visible;
        this.wanted ||= visible;
        onChange();
      },
      onResize: () => this.player?.redraw(),
      onMotionPreference: onChange,
    };
    watch(element, watcher, this.#watch.end.signal);
  }

  /** The player that has been opened, or a new one if there is none that works. */
  async open(surface: Surface, audience: Audience): Promise<Player> {
    const opened = await this.#opening;
    this.ended.throwIfAborted();
    if (opened && !opened.isClosed) return opened;
    if (opened) surface.renewCanvas();
    this.player = undefined;
    this.#opening = Player.open(surface.canvas, audience, this.ended);
    return this.#opening;
  }

  /** Lets the reader use `modes`, and no others. */
  allow(modes: Mode[], owner: InteractionOwner): void {
    const { player } = this;
    if (!player || (this.#input?.player === player && this.#input.modes === `${modes}`)) return;
    this.#input?.end.abort();
    this.#input = { player, modes: `${modes}`, end: new AbortController() };
    if (modes.length > 0) interact(player, modes, owner, this.#input.end.signal);
  }

  end(): void {
    this.#input?.end.abort();
    this.#watch?.end.abort();
    this.#end.abort();
  }
}
