/** @import { Link, Shot } from "./link.js" */
import { box, input, onKey, setNumber, setText, takeNumber } from "./elements.js";

const mostFrames = 1e7;

/** The bar at the bottom. It plays in real time, and so skips the frames that there is no time for. */
export class Timeline {
  #link;
  #frame = 1;
  #fps = 24;
  #lastInFile = 0;
  /** @type {{time: number, frame: number} | null} */
  #playedFrom = null;

  /** @param {Link} link */
  constructor(link) {
    this.#link = link;
    input("timeline").addEventListener("input", () => this.#goTo(input("timeline").valueAsNumber));
    input("frame-number").addEventListener("change", () => {
      this.#goTo(takeNumber(input("frame-number"), -mostFrames, mostFrames, true) ?? this.#frame);
    });
    input("last-frame").addEventListener("change", () => this.#showFrame(this.#frame));
    box("play").addEventListener("click", () => this.#play(!this.#playedFrom));
    onKey((event) => {
      if (event.code === "ArrowLeft") this.#goTo(this.#frame - 1);
      if (event.code === "ArrowRight") this.#goTo(this.#frame + 1);
      if (event.code !== "Space") return;
      event.preventDefault();
      this.#play(!this.#playedFrom);
    });
  }

  /** @param {Shot} status */
  show(status) {
    this.#fps = status.fps;
    if (status.last_frame !== this.#lastInFile) setNumber(input("last-frame"), (this.#lastInFile = status.last_frame));
    if (this.#link.isSettled) this.#showFrame(status.frame);
  }

  get #last() {
    return Math.min(Math.max(Math.round(input("last-frame").valueAsNumber) || 1, 1), mostFrames);
  }

  /** @param {number} frame */
  #showFrame(frame) {
    this.#frame = frame;
    Object.assign(input("timeline"), { min: Math.min(frame, 1), max: Math.max(frame, this.#last) });
    setNumber(input("timeline"), frame);
    setNumber(input("frame-number"), frame);
    setText("time", `${((frame - 1) / this.#fps).toFixed(2)} s`);
  }

  /** @param {number} frame */
  #seek(frame) {
    if (frame === this.#frame) return;
    this.#showFrame(frame);
    this.#link.send("seek", [frame]);
  }

  /** @param {number} frame */
  #goTo(frame) {
    this.#play(false);
    this.#seek(frame);
  }

  /** @param {boolean} plays */
  #play(plays) {
    box("play").ariaPressed = String(plays);
    const start = (this.#playedFrom = plays ? { time: performance.now(), frame: Math.max(this.#frame, 1) } : null);
    const advance = () => {
      if (!start || start !== this.#playedFrom) return;
      // A slow frame would be given up for the next, again and again.
      if (!this.#link.isSettled) return void requestAnimationFrame(advance);
      const passed = Math.floor(((performance.now() - start.time) / 1000) * this.#fps);
      this.#seek(((start.frame - 1 + passed) % this.#last) + 1);
      requestAnimationFrame(advance);
    };
    advance();
  }
}
