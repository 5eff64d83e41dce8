import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { assertNear, ball, program, valueIn, Viewer } from "./viewer.js";

const timeout = 600_000;
const middle = [0.5, 0.5];
const positionIn = (status) => valueIn(status.yaml, "position");
const middlePixel = (pixels) => pixels.slice(4 * (32 * 64 + 32)).slice(0, 3);

async function statusOf(address, options = {}, body = undefined) {
  const [response] = await once(request(address, options).end(body), "response");
  response.resume();
  return response.statusCode;
}

describe("the server", { timeout }, () => {
  test("answers only its own page, on the loopback interface", async (t) => {
    const { address } = await Viewer.open(t, ball);
    const { origin, port, pathname } = new URL(address);
    assert.match(address, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
    const hexPort = Number(port).toString(16).toUpperCase().padStart(4, "0");
    const listeners = readFileSync("/proc/net/tcp", "utf8").match(new RegExp(`\\w+(?=:${hexPort} \\S+ 0A)`, "g"));
    assert.deepEqual(listeners, ["0100007F"]);

    assert.equal(await statusOf(address, { headers: { origin } }), 200);
    assert.equal(await statusOf(address, { headers: { host: "localhost:9000" } }), 200, "through a tunnel");
    for (const path of ["/", "/next", "/viewer.js", `/${"0".repeat(32)}/`, pathname.slice(0, -2)])
      assert.equal(await statusOf(origin + path), 403, path);
    for (const host of ["example.test", `127.0.0.1.example.test:${port}`, "localhost@example.test"])
      assert.equal(await statusOf(address, { headers: { host } }), 403, host);
    for (const other of ["http://example.test", "null", "http://127.0.0.1:1"])
      assert.equal(await statusOf(`${address}actions`, { method: "POST", headers: { origin: other } }, "[]"), 403);
  });

  test("serves no file by its path, and refuses actions that make no sense", async (t) => {
    const viewer = await Viewer.open(t, ball);
    const { pathname } = new URL(viewer.address);
    for (const path of ["scene.yaml", viewer.file, `../..${viewer.file}`, `..%2f..${viewer.file}`])
      assert.equal(await statusOf(viewer.address, { path: pathname + path }), 404, path);
    const orbit = (numbers) => JSON.stringify([{ verb: "orbit", numbers }]);
    for (const body of ["", "{}", "[1]", "[".repeat(60000), orbit([1]), orbit([1e300, 0]), orbit(["a", 0])])
      assert.equal(await statusOf(`${viewer.address}actions`, { method: "POST" }, body), 400, body.slice(0, 40));
    assert.match((await viewer.act("show", [], "nonsense")).error, /unknown layer/);
    assert.equal((await viewer.act("home")).error, "");
  });

  test("does not share its port, and needs a file", async (t) => {
    const viewer = await Viewer.open(t, ball);
    const second = spawnSync(program, ["view", viewer.file, "--port", new URL(viewer.address).port]);
    assert.match(String(second.stderr), /in use/);
    assert.equal(spawnSync(program, ["view", `${viewer.file}.not`]).status, 1);
  });

  test("rests once it is done, and while nobody watches", async (t) => {
    const assertRests = async (viewer) => {
      const before = viewer.cpuTime();
      await sleep(1000);
      assert.ok(viewer.cpuTime() - before < 10);
    };
    const finished = await Viewer.open(t, ball);
    await finished.finalPixels();
    await assertRests(finished);
    const endless = await Viewer.open(t, ball.replace("[64, 64], samples: 4", "[128, 128], samples: 1000000"));
    const { samples } = await endless.until((status) => status.samples > 0);
    await sleep(4000);
    await assertRests(endless);
    await endless.until((status) => status.samples > 4 * samples);
  });
});

describe("the picture", { timeout }, () => {
  test("converges to what render gives for the copied YAML", async (t) => {
    const scene = `image: {size: [64, 48], samples: 16}
integrator: {max_bounces: 1}
objects: [{type: sphere}, {type: sdf, shape: {type: torus, major_radius: 1.5}}]
`;
    const viewer = await Viewer.open(t, scene);
    await viewer.act("orbit", [0.2, 0.1]);
    await viewer.act("aperture", [0.05]);
    await viewer.act("focus", middle);
    const { yaml, can_denoise: canDenoise } = await viewer.act("expose", [-1]);
    const pasted = scene + yaml.replace(/^image:[^]*/m, "");
    const exposure = ["--set", `image.exposure=${valueIn(yaml, "exposure")}`];
    if (canDenoise) assertNear(await viewer.finalPixels(), viewer.renderedPixels(pasted, ...exposure, "--denoise"), 1);
    await viewer.act("denoise", [0]);
    assertNear(await viewer.finalPixels(), viewer.renderedPixels(pasted, ...exposure), 1);
    assert.equal(readFileSync(viewer.file, "utf8"), scene);
  });

  test("shows each pass", async (t) => {
    const viewer = await Viewer.open(t, ball.replace("flat", "path"));
    const wanted = { normal: [128, 128, 255], albedo: [255, 0, 0], depth: [255, 255, 255], emission: [0, 0, 0] };
    for (const layer of (await viewer.act("denoise", [0])).layers) {
      const status = await viewer.act("show", [], layer);
      assert.deepEqual([status.layer, status.error], [layer, ""]);
      if (layer in wanted) assertNear(middlePixel(await viewer.finalPixels()), wanted[layer], 6);
    }
  });

  test("shows each light group by itself", async (t) => {
    const viewer = await Viewer.open(t, `image: {size: [64, 64], samples: 1}
camera: {position: [0, 0, 5]}
materials: {glow: {color: 0, emission_color: [0, 1, 0], emission_luminance: 1, light_group: sign}}
objects: [{type: sphere, material: glow}]
`);
    assert.deepEqual((await viewer.act("show", [], "light_groups")).layers.slice(-2), ["light_default", "light_sign"]);
    for (const [layer, color] of [["light_sign", [0, 255, 0]], ["light_default", [0, 0, 0]]]) {
      await viewer.act("show", [], layer);
      assertNear(middlePixel(await viewer.finalPixels()), color, 1);
    }
  });

  test("gives up a frame that takes long, for another or for a saved file", async (t) => {
    const pass = "code: 'void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p); }', channels: [{buffer: a}]";
    const viewer = await Viewer.open(t, `image: {size: [256, 256]}\nshader: {${pass}, buffers: {a: {${pass}}}}`);
    const goFar = async () => {
      await viewer.ask("seek", [900000]);
      await viewer.until((status) => status.stage === "loading");
    };
    await viewer.finalPixels();
    await goFar();
    assert.equal((await viewer.act("seek", [3])).frame, 3);
    await goFar();
    viewer.save(ball);
    assertNear(middlePixel(await viewer.finalPixels()), [255, 0, 0], 1);
  });

  test("follows the files, keeps the camera, and stays when they have an error", async (t) => {
    const viewer = await Viewer.open(t, "objects: [{type: spear}]");
    await viewer.until((status) => /scene.yaml:1:18: unknown type/.test(status.error));
    viewer.save(ball);
    await viewer.until((status) => status.error === "");
    const moved = positionIn(await viewer.act("orbit", [0.1, 0]));

    const code = join(viewer.folder, "ball.glsl");
    writeFileSync(code, "float map(vec3 p) { return nil; }");
    viewer.save(ball.replace("[1, 0, 0]", "[0, 1, 0]").replace("sphere", "sdf, shape: {type: glsl, file: ball.glsl}"));
    await viewer.until((status) => /ball.glsl:1:.*nil/.test(status.error));
    assert.match((await viewer.act("orbit", [0, 0])).error, /nil/);
    assertNear(middlePixel(await viewer.finalPixels()), [255, 0, 0], 1);

    writeFileSync(code, "float map(vec3 p) { return length(p) - 1.; }");
    assert.deepEqual(positionIn(await viewer.until((status) => status.error === "")), moved);
    assertNear(middlePixel(await viewer.finalPixels()), [0, 255, 0], 1);
  });
});

describe("the camera", { timeout }, () => {
  test("orbits, turns and pans", async (t) => {
    const viewer = await Viewer.open(t, ball);
    assertNear(positionIn(await viewer.act("orbit", [0.5, 0])), [-5, 0, 0], 1e-4);
    assertNear(positionIn(await viewer.act("orbit", [0, 9])), [0, 5, 0], 0.06);
    await viewer.act("home");
    assertNear(valueIn((await viewer.act("turn", [1, 0])).yaml, "look_at"), [5, 0, 5], 1e-4);
    await viewer.act("home");
    // The ball's nearest point, 4 away, goes to the edge of the picture.
    assertNear(positionIn(await viewer.act("pan", [...middle, 0.5, 0])), [-4 * Math.tan(Math.PI / 8), 0, 5], 1e-4);
  });

  test("zooms and flies by shares of the way to the surface, and never through it", async (t) => {
    const viewer = await Viewer.open(t, ball);
    assertNear(positionIn(await viewer.act("zoom", [...middle, Math.log(4)])), [0, 0, 2], 1e-4);
    assertNear(positionIn(await viewer.act("fly", [0, 0, 0.25])), [0, 0, 1.75], 0.02);
    for (let step = 0; step < 8; ++step) await viewer.act("fly", [0, 0, 100]);
    const [, , z] = positionIn(await viewer.act("inspect", middle));
    assert.ok(z > 1 && z < 1.01, String(z));
  });

  test("zooms out only as far as a scene's numbers go", async (t) => {
    const viewer = await Viewer.open(t, ball);
    for (let step = 0; step < 20; ++step) assert.equal((await viewer.act("zoom", [0.1, 0.2, -2])).error, "");
    assert.ok((await viewer.act("inspect", middle)).distance > 1e9);
  });

  test("takes its lens along in a zoom, and is left to its keyframes by the lens alone", async (t) => {
    const keys = "{keys: {1: [0, 0, 5], 9: [0, 0, 9]}}, aperture: 0.1, focus_distance: 4";
    const viewer = await Viewer.open(t, ball.replace("[0, 0, 5]", keys));
    const { yaml } = await viewer.act("zoom", [...middle, Math.log(4)]);
    assertNear([valueIn(yaml, "focus_distance"), valueIn(yaml, "aperture")], [1, 0.025], 1e-4);
    await viewer.act("home");
    await viewer.act("aperture", [0.1]);
    const later = await viewer.act("seek", [9]);
    assertNear([valueIn(later.yaml, "aperture"), ...positionIn(later)], [0.4, 0, 0, 9], 1e-4);
  });

  test("zooms an orthographic view by its height", async (t) => {
    const viewer = await Viewer.open(t, ball.replace("[0, 0, 5]", "[0, 0, 5], type: orthographic, height: 4"));
    const status = await viewer.act("zoom", [1, 0.5, Math.log(2)]);
    assertNear([valueIn(status.yaml, "height"), ...positionIn(status)], [2, 1, 0, 5], 1e-4);
  });

  test("goes a billion times closer to a fractal", async (t) => {
    const viewer = await Viewer.open(t, ball.replace("sphere", "sdf, shape: {type: menger, iterations: 30}"));
    for (let step = 0; step < 11; ++step) await viewer.act("zoom", [0.62, 0.62, 2]);
    const { picked, error } = await viewer.act("inspect", [0.62, 0.62]);
    assert.equal(error, "");
    assert.ok(picked.distance < 1e-8, String(picked.distance));
  });
});
