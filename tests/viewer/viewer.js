import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

export const program = process.env.OCTARAY ?? join(import.meta.dirname, "../../build/bin/octaray");

/** A red ball of radius 1 at the origin, on line 6, from 5 away. The picture spans 45 degrees each way. */
export const ball = `image: {size: [64, 64], samples: 4}
camera: {position: [0, 0, 5]}
integrator: {type: flat}
materials: {paint: {color: [1, 0, 0]}}
objects:
- {type: sphere, name: ball, material: paint}
`;

export function assertNear(found, wanted, tolerance) {
  const [own, right] = [[found].flat(), [wanted].flat()];
  const wrong = right.findIndex((value, i) => !(Math.abs(own[i] - value) <= tolerance));
  assert.equal(wrong, -1, `number ${wrong} is ${own[wrong]}, and not within ${tolerance} of ${right[wrong]}`);
}

/** The value of a key in YAML that the viewer wrote. */
export const valueIn = (yaml, key) => JSON.parse(new RegExp(`^ *${key}: (.*)$`, "m").exec(yaml)[1]);

/** `octaray view` on a file of its own, until the test ends. */
export class Viewer {
  folder = mkdtempSync(join(tmpdir(), "octaray-"));

  static async open(test, text, name = "scene.yaml", beforeEnd = () => {}) {
    const viewer = new Viewer();
    viewer.file = join(viewer.folder, name);
    viewer.save(text);
    viewer.child = spawn(program, ["view", viewer.file, "-q"], { stdio: ["ignore", "pipe", "inherit"] });
    test.after(async () => {
      await beforeEnd();
      const hasLasted = viewer.child.kill();
      rmSync(viewer.folder, { recursive: true });
      assert.ok(hasLasted, "the program has ended");
    });
    [viewer.address] = await once(createInterface(viewer.child.stdout), "line");
    return viewer;
  }

  /** As most editors do it. */
  save(text) {
    writeFileSync(`${this.file}.new`, text);
    renameSync(`${this.file}.new`, this.file);
  }

  /** Watches until the status is as wanted, and gives it. */
  async until(isWanted) {
    for (let status = { version: 0, picture: 0 }; ;) {
      const response = await fetch(`${this.address}next?version=${status.version}&picture=${status.picture}`);
      status = JSON.parse((await response.text()).split("\n")[0]);
      if (isWanted(status)) return status;
    }
  }

  async ask(verb, numbers = [], name = "") {
    const body = JSON.stringify([{ verb, numbers, name }]);
    return (await fetch(`${this.address}actions`, { method: "POST", body })).json();
  }

  /** Gives the status that answers it. */
  async act(...action) {
    const number = await this.ask(...action);
    return this.until((status) => status.answered >= number);
  }

  /** The pixels of the PNG that it would save, once it is done. */
  async finalPixels() {
    await this.until((status) => status.stage === "done");
    return pixelsOf(Buffer.from(await (await fetch(`${this.address}picture.png`)).arrayBuffer()));
  }

  /** Those that `octaray render` gives for a scene. */
  renderedPixels(text, ...options) {
    const [scene, picture] = ["other.yaml", "other.png"].map((name) => join(this.folder, name));
    writeFileSync(scene, text);
    execFileSync(program, ["render", scene, "-q", "-o", picture, ...options]);
    return pixelsOf(readFileSync(picture));
  }

  /** In hundredths of a second. */
  cpuTime() {
    const [user, system] = readFileSync(`/proc/${this.child.pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11);
    return Number(user) + Number(system);
  }
}

/** As RGBA bytes. */
export const pixelsOf = (png) =>
  [...execFileSync("ffmpeg", "-v error -i - -f rawvideo -pix_fmt rgba -".split(" "), { input: png })];
