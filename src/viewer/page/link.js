/**
 * @typedef {{verb: string, numbers?: number[], name?: string}} Action
 * @typedef {{name: string, kind: "real" | "whole" | "flag", value: number[]}} Uniform
 * @typedef {{name: string, material: string, file: string, line: number, distance: number}} Picked
 *
 * @typedef {object} Progress What the program always reports.
 * @property {number} version
 * @property {number} picture
 * @property {string} file
 * @property {"loading" | "refining" | "denoising" | "done"} stage
 * @property {boolean} can_denoise
 * @property {string} [error]
 * @property {number} [answered]
 *
 * @typedef {object} Shot What it adds once it has a picture.
 * @property {number[]} size
 * @property {number[]} shown_size
 * @property {number} samples
 * @property {number} most_samples
 * @property {number} frame
 * @property {number} last_frame
 * @property {number} fps
 * @property {boolean} is_shader
 * @property {string[]} layers
 * @property {string} layer
 * @property {number} exposure
 * @property {boolean} denoises
 * @property {boolean} has_moved
 * @property {number} distance
 * @property {number} aperture
 * @property {Uniform[]} uniforms
 * @property {string[]} notices
 * @property {Picked | null} picked
 * @property {string} yaml
 *
 * @typedef {Progress | (Progress & Shot)} Status
 */

const retryMilliseconds = 2000;

/**
 * For the verbs that add up: how many of their numbers say where, before those that say how far.
 * @type {Record<string, number | undefined>}
 */
const placeNumbers = { orbit: 0, turn: 0, fly: 0, pan: 2, zoom: 2 };

/** The line to the program. Actions wait, and merge, while it works on the last, so that no queue builds up. */
export class Link {
  /** @type {Action[]} */
  #waiting = [];
  #asked = 0;
  #answered = 0;
  /** Then another frame need not wait, since it takes the place of the one at hand. */
  #isSlow = false;
  #repeatNews = () => {};

  /** Whether the last status shows all that the user has done. */
  get isSettled() {
    return this.#waiting.length === 0 && this.#answered >= this.#asked;
  }

  /**
   * @param {string} verb
   * @param {number[]} numbers
   */
  send(verb, numbers = [], name = "") {
    const last = this.#waiting.findLast((action) => action.verb === verb && action.name === name);
    const places = placeNumbers[verb];
    if (!last) {
      this.#waiting.push({ verb, numbers, name });
    } else if (places === undefined) {
      this.#waiting = [...this.#waiting.filter((action) => action !== last), { verb, numbers, name }];
    } else {
      last.numbers = last.numbers?.map((own, i) => (i < places ? own : own + numbers[i]));
    }
    void this.#flush();
  }

  async #flush() {
    if (this.#waiting.length === 0 || this.#asked === Infinity) return;
    if (this.#answered < this.#asked && !(this.#isSlow && this.#waiting.some(({ verb }) => verb === "seek"))) return;
    const body = JSON.stringify(this.#waiting.splice(0));
    this.#asked = Infinity;
    const response = await fetch("actions", { method: "POST", body }).catch(() => null);
    this.#asked = response?.ok ? Number(await response.text()) : 0;
    // The answer may have overtaken its number.
    if (this.isSettled) this.#repeatNews();
    void this.#flush();
  }

  /**
   * Asks for news for as long as the page is open, but not while it is hidden, so that the program can rest.
   * @param {(status: Status, picture: ImageBitmap | null) => void} onNews
   * @param {() => void} onLoss
   */
  async listen(onNews, onLoss) {
    for (let seen = { version: 0, picture: 0 }; ;) {
      while (document.hidden)
        await new Promise((wake) => document.addEventListener("visibilitychange", wake, { once: true }));
      const news = await nextNews(seen).catch(() => null);
      if (!news) {
        onLoss();
        seen = { ...seen, version: 0 };
        await new Promise((wake) => setTimeout(wake, retryMilliseconds));
        continue;
      }
      seen = news.status;
      this.#answered = news.status.answered ?? 0;
      this.#isSlow = news.status.stage === "loading";
      void this.#flush();
      this.#repeatNews = () => onNews(news.status, null);
      onNews(news.status, news.picture);
    }
  }
}

/** @param {{version: number, picture: number}} seen */
async function nextNews(seen) {
  const response = await fetch(`next?version=${seen.version}&picture=${seen.picture}`);
  const bytes = new Uint8Array(await response.arrayBuffer());
  const lineEnd = bytes.indexOf("\n".charCodeAt(0));
  /** @type {Status} */
  const status = JSON.parse(new TextDecoder().decode(bytes.subarray(0, lineEnd)));
  const image = new Blob([bytes.subarray(lineEnd + 1)]);
  return { status, picture: image.size > 0 ? await createImageBitmap(image) : null };
}
