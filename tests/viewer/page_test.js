import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, describe, test } from "node:test";
import { chromium } from "playwright-core";
import { assertNear, ball, pixelsOf, valueIn, Viewer } from "./viewer.js";

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-background-networking"],
});
after(() => browser.close());

/** Opens the page, and fails the test if that logs an error or asks anyone else for anything. */
async function open(t, text, name) {
  const page = await browser.newPage({ permissions: ["clipboard-read", "clipboard-write"] });
  const viewer = await Viewer.open(t, text, name, () => page.close());
  const complaints = [];
  t.after(() => assert.deepEqual(complaints, []));
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => complaints.push(error));
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  page.on("request", (request) => request.url().startsWith(viewer.address) || complaints.push(request.url()));
  await page.goto(viewer.address);
  await page.getByText("Done").waitFor();
  const { x, y, width, height } = await page.locator("canvas").boundingBox();
  const at = (across, down) => [x + across * width, y + down * height];
  const drag = async (from, to, options) => {
    await page.mouse.move(...at(...from));
    await page.mouse.down(options);
    await page.mouse.move(...at(...to), { steps: 5 });
    await page.mouse.up(options);
  };
  return { viewer, page, at, drag };
}

/** Waits until the middle of the canvas has about this colour. */
const untilMiddleIs = (page, color) => page.waitForFunction((wanted) => {
  const canvas = document.querySelector("canvas");
  const { data } = canvas.getContext("2d").getImageData(canvas.width / 2, canvas.height / 2, 1, 1);
  return wanted.every((level, i) => Math.abs(data[i] - level) < 5);
}, color, { polling: 50 });

const isNear = (found, wanted) => wanted.every((value, i) => Math.abs(found[i] - value) < 0.05);
const untilCameraIsAt = (viewer, wanted) =>
  viewer.until((status) => isNear(valueIn(status.yaml, "position"), wanted));

describe("the page", { timeout: 900_000 }, () => {
  test("moves the camera by mouse and keys, and copies it", async (t) => {
    const { viewer, page, at, drag } = await open(t, ball);
    await untilMiddleIs(page, [255, 0, 0]);
    await drag([0.25, 0.5], [0.75, 0.5]);
    await untilCameraIsAt(viewer, [-5, 0, 0]);
    await page.mouse.move(...at(0.5, 0.5));
    await page.mouse.wheel(0, -500 * Math.log(2));
    await untilCameraIsAt(viewer, [-3, 0, 0]);
    await page.getByRole("button", { name: "Reset" }).click();
    await untilCameraIsAt(viewer, [0, 0, 5]);
    await drag([0.5, 0.5], [0.5, 0.75], { button: "right" });
    await untilCameraIsAt(viewer, [0, 2 * Math.tan(Math.PI / 8), 5]);

    await page.keyboard.down("s");
    await viewer.until((status) => valueIn(status.yaml, "position")[2] > 6);
    await page.keyboard.up("s");
    await page.locator("#yaml", { hasNotText: ", 5]" }).waitFor();
    await page.getByRole("button", { name: "Copy YAML" }).click();
    await page.getByText("Copied").waitFor();
    assert.ok(valueIn(await page.evaluate(() => navigator.clipboard.readText()), "position")[2] > 5);
  });

  test("shows names and errors as text, over the last good picture", async (t) => {
    const markup = "<img src=x onerror=alert(1)>";
    const { viewer, page, at } = await open(t, ball.replace("name: ball", `name: "${markup}"`), "<b>.yaml");
    await page.getByText("Focus", { exact: true }).click();
    await page.mouse.click(...at(0.5, 0.5));
    await page.getByText("<b>.yaml:6").waitFor();
    assert.equal(await page.locator("#picked-name").textContent(), markup);
    await viewer.until((status) => status.yaml.includes("focus_distance"));
    assertNear(valueIn((await viewer.act("inspect", [0, 0])).yaml, "focus_distance"), 4, 0.01);

    viewer.save(`${ball}"${markup}": 1`);
    await page.getByRole("alert").getByText(markup).waitFor();
    await untilMiddleIs(page, [255, 0, 0]);
    viewer.save(ball.replace("[1, 0, 0]", "[0, 0, 1]"));
    await untilMiddleIs(page, [0, 0, 255]);
    assert.ok(await page.getByRole("alert").isHidden());
  });

  test("scrubs, plays, exposes, switches passes and saves", async (t) => {
    const fading = ball.replace("[1, 0, 0]", "{keys: {1: [1, 0, 0], 11: [0, 1, 0]}}");
    const { viewer, page } = await open(t, fading);
    assert.equal(await page.getByLabel("Last frame").inputValue(), "11");
    await page.getByLabel("Timeline").fill("11");
    await untilMiddleIs(page, [0, 255, 0]);
    await page.getByRole("slider", { name: "Exposure" }).fill("-2");
    await untilMiddleIs(page, [0, 137, 0]);

    await page.getByText("Done").waitFor();
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Save picture").click()]);
    assert.equal(download.suggestedFilename(), "scene.png");
    const wanted = viewer.renderedPixels(fading, "--set", "image.frame=11", "--set", "image.exposure=-2");
    assertNear(pixelsOf(readFileSync(await download.path())), wanted, 1);

    await page.getByLabel("Pass").selectOption("normal");
    await untilMiddleIs(page, [128, 128, 255]);
    await page.getByRole("button", { name: "Play" }).click();
    await viewer.until((status) => status.frame > 1 && status.frame < 11);
  });

  test("takes typed numbers within their limits, and leaves the keys to the timeline after a click", async (t) => {
    const { viewer, page } = await open(t, ball);
    const aperture = page.getByLabel(/Aperture.* as a number/);
    await aperture.fill("-5");
    await aperture.press("Enter");
    assert.equal(await aperture.inputValue(), "0");
    await page.getByRole("slider", { name: "Exposure" }).click();
    await page.keyboard.press("ArrowRight");
    assert.equal((await viewer.until((status) => status.frame === 2)).error, "");
  });

  test("drives a shader's uniforms and its mouse", async (t) => {
    const shader = `uniform float level = 0.2;
void mainImage(out vec4 color, vec2 pixel) { color = vec4(level, iMouse.xy / iResolution.xy, 1); }`;
    const { viewer, page, drag } = await open(t, shader, "toy.glsl");
    await untilMiddleIs(page, [51, 0, 0]);
    await page.getByRole("slider", { name: "level" }).fill("0.8");
    await drag([0.1, 0.1], [0.6, 0.8]);
    await untilMiddleIs(page, [204, 153, 51]);
    const { yaml } = await viewer.until((status) => valueIn(status.yaml, "mouse")[2] < 0);
    assertNear([valueIn(yaml, "level"), ...valueIn(yaml, "mouse")], [0.8, 768, 144, -128, -648], 2);
    // A value that the file itself changes wins.
    viewer.save(shader.replace("0.2", "0.4"));
    await untilMiddleIs(page, [102, 153, 51]);
  });
});
