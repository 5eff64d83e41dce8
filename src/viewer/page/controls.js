/** @import { Link, Progress, Shot, Uniform } from "./link.js" */
import { box, brief, element, input, onKey, setNumber, setText, takeNumber } from "./elements.js";

const copiedMilliseconds = 1200;

/** A range with a field beside it. The range widens to hold whatever is typed. */
class Slider {
  row = Object.assign(document.createElement("label"), { className: "slider" });
  #range = document.createElement("input");
  #field = Object.assign(document.createElement("input"), { type: "number", step: "any" });

  /**
   * @param {string} name
   * @param {{min: number, max: number, step: number}} range
   * @param {{least: number, most: number, isWhole?: boolean}} allowed
   * @param {(value: number) => void} onMove
   */
  constructor(name, range, { least, most, isWhole = false }, onMove) {
    Object.assign(this.#range, { type: "range", ...range });
    this.#field.ariaLabel = `${name} as a number`;
    const title = Object.assign(document.createElement("span"), { textContent: name, title: name });
    this.row.append(title, this.#range, this.#field);
    /** @param {HTMLInputElement} source */
    const move = (source) => {
      const value = takeNumber(source, least, most, isWhole);
      if (value === null) return;
      this.show(value);
      onMove(value);
    };
    this.#range.addEventListener("input", () => move(this.#range));
    this.#field.addEventListener("change", () => move(this.#field));
  }

  /** @param {number} value */
  show(value) {
    if (value < Number(this.#range.min)) this.#range.min = String(Math.floor(2 * value));
    if (value > Number(this.#range.max)) this.#range.max = String(Math.ceil(2 * value));
    setNumber(this.#range, value);
    setNumber(this.#field, Number.isInteger(value) ? value : brief(value));
  }
}

/**
 * GLSL states no range, so it is a round one that holds the value.
 * @param {Uniform} uniform
 */
function rangeOf({ kind, value }) {
  if (kind === "flag") return { min: 0, max: 1, step: 1 };
  const largest = Math.max(...value.map(Math.abs)) || 1;
  const decade = 10 ** Math.floor(Math.log10(largest));
  const round = largest === 1 ? 1 : Math.ceil((2 * largest) / decade) * decade;
  const isShare = largest > 0.1 && largest < 1;
  const max = kind === "whole" ? Math.max(round, 10) : brief(isShare ? 1 : round);
  const step = kind === "whole" ? 1 : brief(Math.min(decade, max / 10) / 100);
  return { min: Math.min(...value) < 0 ? -max : 0, max, step };
}

/** The panel at the side. */
export class Controls {
  #link;
  #exposure;
  #aperture;
  /** @type {Map<string, {sliders: Slider[], value: number[]}>} */
  #uniforms = new Map();
  #uniformsForm = "";

  /** @param {Link} link */
  constructor(link) {
    this.#link = link;
    this.#exposure = new Slider("Exposure", { min: -5, max: 5, step: 0.1 }, { least: -60, most: 60 }, (stops) => {
      link.send("expose", [stops]);
    });
    this.#aperture = new Slider("Aperture %", { min: 0, max: 10, step: 0.1 }, { least: 0, most: 100 }, (percent) => {
      link.send("aperture", [percent / 100]);
    });
    this.#aperture.row.title = "The lens's diameter, in percent of the distance in focus";
    box("exposure").append(this.#exposure.row);
    box("aperture").append(this.#aperture.row);
    const layer = element("layer", HTMLSelectElement);
    layer.addEventListener("change", () => link.send("show", [], layer.value));
    box("denoise").addEventListener("change", () => link.send("denoise", [Number(input("denoise").checked)]));
    box("home").addEventListener("click", () => link.send("home"));
    box("copy").addEventListener("click", copyYaml);
    onKey(({ code }) => {
      if (code === "Home") link.send("home");
      if (code === "KeyC") void copyYaml();
    });
  }

  /** @param {Progress & Shot} status */
  show(status) {
    setText("distance", String(brief(status.distance)));
    setText("yaml", status.yaml);
    setText("notices", status.notices.join("\n"));
    box("yaml-section").hidden = status.yaml === "";
    box("notices-section").hidden = status.notices.length === 0;
    box("denoise-row").hidden = !status.can_denoise || status.is_shader;
    element("copy", HTMLButtonElement).disabled = status.yaml === "";
    element("home", HTMLButtonElement).disabled = !status.has_moved;
    // An older status would pull a control back from under the user's hand.
    if (!this.#link.isSettled) return;
    const layer = element("layer", HTMLSelectElement);
    if ([...layer.options].map((option) => option.value).join() !== status.layers.join())
      layer.replaceChildren(...status.layers.map((name) => new Option(name.replace("_", " "), name)));
    if (layer.value !== status.layer) layer.value = status.layer;
    input("denoise").checked = status.denoises;
    this.#exposure.show(status.exposure);
    this.#aperture.show(brief(100 * status.aperture));
    this.#showUniforms(status.uniforms);
  }

  /** @param {Uniform[]} uniforms */
  #showUniforms(uniforms) {
    const form = JSON.stringify(uniforms.map(({ name, kind, value }) => [name, kind, value.length]));
    if (form !== this.#uniformsForm) {
      this.#uniformsForm = form;
      this.#uniforms = new Map(uniforms.map((uniform) => [uniform.name, this.#controlOf(uniform)]));
      const sliders = [...this.#uniforms.values()].flatMap((control) => control.sliders);
      box("uniforms").replaceChildren(...sliders.map(({ row }) => row));
      box("uniforms-section").hidden = uniforms.length === 0;
    }
    for (const { name, value } of uniforms) {
      const control = this.#uniforms.get(name);
      control?.sliders.forEach((slider, i) => slider.show((control.value[i] = value[i])));
    }
  }

  /** @param {Uniform} uniform */
  #controlOf(uniform) {
    const value = [...uniform.value];
    const bounds = uniform.kind === "flag" ? { least: 0, most: 1 } : { least: -1e12, most: 1e12 };
    const sliders = value.map((_, i) => {
      const name = value.length > 1 ? `${uniform.name}.${"xyzw"[i]}` : uniform.name;
      return new Slider(name, rangeOf(uniform), { ...bounds, isWhole: uniform.kind !== "real" }, (moved) => {
        value[i] = moved;
        this.#link.send("uniform", [...value], uniform.name);
      });
    });
    return { sliders, value };
  }
}

async function copyYaml() {
  await navigator.clipboard.writeText(box("yaml").textContent);
  setText("copy", "Copied");
  setTimeout(() => setText("copy", "Copy YAML"), copiedMilliseconds);
}
