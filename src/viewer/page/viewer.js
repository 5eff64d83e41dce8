/** @import { Picked, Progress, Shot } from "./link.js" */
import { Controls } from "./controls.js";
import { box, brief, element, releaseClickedControls, setText } from "./elements.js";
import { followGestures } from "./gestures.js";
import { Link } from "./link.js";
import { Timeline } from "./timeline.js";

/** @param {ImageBitmap} picture */
function draw(picture) {
  const canvas = element("picture", HTMLCanvasElement);
  Object.assign(canvas, { width: picture.width, height: picture.height });
  canvas.getContext("2d")?.drawImage(picture, 0, 0);
  picture.close();
}

/** @param {string} message */
function showError(message) {
  setText("error", message);
  box("error").hidden = message === "";
}

/** @param {Progress & Shot} status */
function showProgress({ stage, samples, most_samples: most, size, shown_size: shown }) {
  const words = {
    loading: "Working",
    refining: samples === 0 ? `Draft at ${shown.join(" × ")}` : `${samples} of ${most} samples`,
    denoising: "Denoising",
    done: `Done, ${most} ${most === 1 ? "sample" : "samples"}`,
  };
  setText("stage", words[stage]);
  box("save").inert = samples === 0;
  setText("size", size.join(" × "));
  Object.assign(box("progress"), { value: samples / most, hidden: stage === "done" });
  box("frame").style.setProperty("--aspect", String(size[0] / size[1]));
}

/** @param {Picked | null} picked */
function showPicked(picked) {
  box("label").hidden = !picked;
  if (!picked) return;
  setText("picked-name", picked.name);
  setText("picked-place", picked.line > 0 ? `${picked.file}:${picked.line}` : "");
  setText("picked-more", [picked.material, `${brief(picked.distance)} away`].filter(Boolean).join(", "));
}

const link = new Link();
const controls = new Controls(link);
const timeline = new Timeline(link);
followGestures(link);
releaseClickedControls();

void link.listen(
  (status, picture) => {
    if (picture) draw(picture);
    document.title = `${status.file} - octaray`;
    setText("file", status.file);
    element("save", HTMLAnchorElement).download = status.file.replace(/(\.[^.]*)?$/, ".png");
    showError(status.error ?? "");
    if (!("size" in status)) return setText("stage", status.error ? "No picture yet" : "Loading");
    document.body.classList.toggle("shader", status.is_shader);
    showProgress(status);
    showPicked(status.picked);
    controls.show(status);
    timeline.show(status);
  },
  () => {
    setText("stage", "Not connected");
    showError("octaray does not answer. If it was started again, open the new address that it printed.");
  },
);
