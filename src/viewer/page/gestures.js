/** @import { Link } from "./link.js" */
import { box, input, onKey } from "./elements.js";

/** A press that moves fewer pixels than this is a click. */
const clickPixels = 4;
/** The logarithm of the zoom for each pixel that a wheel scrolls; a notch is about 100. */
const zoomPerPixel = 0.002;
const pixelsPerLine = 33;
/** In distances to the nearest surface, each second. */
const flightSpeed = 1.2;
const hurriedFlightSpeed = 4;
/** @type {Record<string, number[] | undefined>} */
const flightKeys = {
  KeyD: [1, 0, 0],
  KeyA: [-1, 0, 0],
  KeyE: [0, 1, 0],
  KeyQ: [0, -1, 0],
  KeyW: [0, 0, 1],
  KeyS: [0, 0, -1],
};

const isShader = () => document.body.classList.contains("shader");

/**
 * In shares of the picture.
 * @param {{clientX: number, clientY: number}} point
 */
function placeOf({ clientX, clientY }) {
  const { left, top, width, height } = box("picture").getBoundingClientRect();
  return [(clientX - left) / width, (clientY - top) / height];
}

/**
 * @param {PointerEvent} a
 * @param {PointerEvent} b
 */
const pixelsBetween = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

/** @param {PointerEvent} event */
function verbOfDrag(event) {
  if (event.shiftKey || event.buttons > 1) return "pan";
  return event.ctrlKey || event.metaKey ? "turn" : "orbit";
}

/** Turns the pointers on the picture into actions. */
class Pointers {
  /** @type {Map<number, PointerEvent>} */
  #latest = new Map();
  /** @type {PointerEvent | null} */
  #press = null;
  #isClick = false;
  #link;

  /** @param {Link} link */
  constructor(link) {
    this.#link = link;
  }

  /** @param {PointerEvent} event */
  down(event) {
    box("picture").setPointerCapture(event.pointerId);
    this.#latest.set(event.pointerId, event);
    this.#press = event;
    this.#isClick = this.#latest.size === 1 && event.button === 0;
    if (isShader()) this.#sendMouse(event, 1, 1);
  }

  /** @param {PointerEvent} event */
  move(event) {
    const last = this.#latest.get(event.pointerId);
    if (!last) return;
    if (isShader()) return this.#sendMouse(event, 1, -1);
    if (this.#isClick && pixelsBetween(event, last) < clickPixels) return;
    this.#isClick = false;
    box("marker").hidden = true;
    this.#latest.set(event.pointerId, event);
    const from = placeOf(last);
    const by = placeOf(event).map((to, axis) => to - from[axis]);
    const other = [...this.#latest.values()].find((pointer) => pointer !== event);
    if (other) {
      const middle = placeOf(other).map((own, axis) => (own + from[axis]) / 2);
      const spread = (pixelsBetween(event, other) + 1) / (pixelsBetween(last, other) + 1);
      this.#link.send("pan", [...middle, by[0] / 2, by[1] / 2]);
      this.#link.send("zoom", [...middle, Math.log(spread)]);
    } else {
      const verb = verbOfDrag(event);
      this.#link.send(verb, verb === "pan" ? [...from, ...by] : by);
    }
  }

  /** @param {PointerEvent} event */
  up(event) {
    if (!this.#latest.delete(event.pointerId)) return;
    if (isShader()) return this.#sendMouse(event, -1, -1);
    if (!this.#isClick) return;
    const [x, y] = placeOf(event);
    Object.assign(box("marker").style, { left: `${100 * x}%`, top: `${100 * y}%` });
    box("marker").hidden = false;
    this.#link.send("inspect", [x, y]);
    if (input("focus").checked) this.#link.send("focus", [x, y]);
  }

  /**
   * As on Shadertoy: from the bottom left, and then where the press began, with signs for its state.
   * @param {PointerEvent} event
   * @param {number} heldSign
   * @param {number} freshSign
   */
  #sendMouse(event, heldSign, freshSign) {
    const [x, y] = placeOf(event);
    const [firstX, firstY] = placeOf(this.#press ?? event);
    this.#link.send("mouse", [x, 1 - y, heldSign * firstX, freshSign * (1 - firstY)]);
  }
}

/** @param {Link} link */
function flyByKeys(link) {
  /** @type {Map<string, number[]>} */
  const held = new Map();
  let speed = flightSpeed;
  /** @type {number | null} */
  let lastTime = null;
  const fly = () => {
    const seconds = (performance.now() - (lastTime ?? 0)) / 1000;
    lastTime = held.size > 0 ? performance.now() : null;
    if (lastTime === null) return;
    const sum = [...held.values()].reduce((total, way) => total.map((own, axis) => own + way[axis]));
    link.send("fly", sum.map((steps) => steps * speed * seconds));
    requestAnimationFrame(fly);
  };
  onKey((event) => {
    const way = flightKeys[event.code];
    speed = event.shiftKey ? hurriedFlightSpeed : flightSpeed;
    if (!way || isShader()) return;
    box("marker").hidden = true;
    held.set(event.code, way);
    if (lastTime !== null) return;
    lastTime = performance.now();
    requestAnimationFrame(fly);
  });
  addEventListener("keyup", (event) => {
    speed = event.shiftKey ? hurriedFlightSpeed : flightSpeed;
    held.delete(event.code);
  });
  addEventListener("blur", () => held.clear());
}

/** @param {Link} link */
export function followGestures(link) {
  const picture = box("picture");
  const pointers = new Pointers(link);
  picture.addEventListener("pointerdown", (event) => pointers.down(event));
  picture.addEventListener("pointermove", (event) => pointers.move(event));
  picture.addEventListener("pointerup", (event) => pointers.up(event));
  picture.addEventListener("pointercancel", (event) => pointers.up(event));
  picture.addEventListener("contextmenu", (event) => event.preventDefault());
  picture.addEventListener("wheel", (event) => {
    event.preventDefault();
    if (isShader()) return;
    box("marker").hidden = true;
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : pixelsPerLine);
    link.send("zoom", [...placeOf(event), -pixels * zoomPerPixel]);
  }, { passive: false });
  flyByKeys(link);
}
