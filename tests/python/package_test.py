import json
import os
import pickle
import re
import signal
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose

import octaray

ROOT = Path(__file__).parents[2]
ENDLESS = {"image": {"size": [2000, 2000], "samples": 100000}, "objects": [{"type": "sphere"}]}


def flat(*objects, **keys):
    """Each pixel is a tenth of a unit, and shows the colour of its surface."""
    return {
        "image": {"size": [40, 20], "samples": 1, "transparent": True, "passes": ["depth", "normal"]},
        "camera": {"type": "orthographic", "position": [0, 0, 5], "height": 2},
        "integrator": {"type": "flat"},
        "materials": {"white": {"color": 1}},
        "objects": [{"material": "white"} | own for own in objects],
    } | keys


def at(pixels, x, y):
    return pixels[int(10 - 10 * y), int(20 + 10 * x)]


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))


class Rendering(Case):
    def test_gives_channels_by_name_with_the_top_row_first(self):
        picture = octaray.render(flat({"type": "box", "center": np.array([1, 0.5, 0]), "size": (1, 0.5, np.int8(2))}))
        self.assertEqual(list(picture), ["R", "G", "B", "A", "Z", "N.x", "N.y", "N.z"])
        covered = np.zeros((20, 40), np.float32)
        covered[3:7, 25:35] = 1
        assert_allclose(picture["A"][np.r_[0:2, 3:7, 8:20]], covered[np.r_[0:2, 3:7, 8:20]])
        assert_allclose([at(picture["Z"], 1, 0.5), *at(picture["normal"], 1, 0.5)], [4, 0, 0, 1], atol=1e-5)
        copy = pickle.loads(pickle.dumps(picture))
        assert_allclose(copy["depth"], picture["Z"])
        self.assertEqual(copy.png(), picture.png())

    def test_a_file_gives_the_bytes_that_the_program_writes(self):
        scene = ROOT / "scenes/three-spheres.yaml"
        options = ["--size", "48x32", "--spp", "2", "--set", "image.exposure=1", "-q"]
        subprocess.run([os.environ["OCTARAY"], "render", scene, *options, "-o", self.folder / "a.png"], check=True)
        octaray.render_to_files(scene, self.folder / "b.png", size=(48, 32), samples=2, set={"image.exposure": 1})
        self.assertEqual((self.folder / "a.png").read_bytes(), (self.folder / "b.png").read_bytes())

    def test_a_notebook_gets_a_png_of_the_picture(self):
        png = octaray.render(flat({"type": "sphere", "center": [1, 0, 0]}))._repr_png_()
        (self.folder / "shown.png").write_bytes(png)
        shown = octaray.render({"plate": {"file": self.folder / "shown.png"}})
        assert_allclose([at(shown["G"], 1, 0), at(shown["G"], -1, 0)], [1, 0], atol=1e-4)

    def test_keyframes_and_sequences(self):
        scene = flat({"type": "sphere", "radius": 0.3, "center": {"keys": {1: [-1, 0, 0], 3: [1, 0, 0]}}})
        self.assertEqual([at(octaray.render(scene, frame=frame)["A"], 1, 0) for frame in (1, 3)], [0, 1])
        octaray.render_to_files(scene, [self.folder / "a.##.exr"], frames=range(1, 3))
        octaray.render_to_files(scene, [self.folder / "a.##.exr"], frame=7)
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.01.exr", "a.02.exr", "a.07.exr"])
        assert_allclose(octaray.distances(scene, [1, 0, 0], frame=3), -0.3, atol=1e-6)

    def test_a_session_refines_moves_and_picks(self):
        scene = flat({"type": "sphere", "name": "ball"})
        session = octaray.Session(scene, set={"image.samples": 4})
        session.add_samples(3)
        self.assertEqual(session.samples, 3)
        assert_allclose(session.render().rgba, octaray.render(scene, samples=4).rgba, atol=1e-6)
        session.set_camera(session.camera() | {"position": [3, 0, 0]})
        self.assertEqual(session.samples, 0)
        pick = session.pick(20, 10)
        self.assertEqual((pick.name, pick.location.source), ("ball", "objects.0"))
        assert_allclose(pick.position, [1, 0, 0], atol=1e-5)
        session.update(flat())
        self.assertIsNone(session.pick(20, 10))


class Arrays(Case):
    def test_points_are_spheres_or_copies(self):
        colors = np.array([[255, 0, 0], [0, 188, 0]], np.uint8)
        points = octaray.Points([[-1, 0, 0], [1, 0, 0]], radii=0.5, colors=colors, scales=[0.5, 0.5])
        for keys in ({"type": "spheres"}, {"type": "copies", "of": {"type": "sphere"}}):
            picture = octaray.render(flat(keys | {"file": points}))
            assert_allclose([at(picture.rgb, -1, 0), at(picture.rgb, 1, 0)], [[1, 0, 0], [0, 0.503, 0]], atol=0.005)
            assert_allclose(at(picture["Z"], 1, 0), 4.5, atol=0.01)
            points = pickle.loads(pickle.dumps(points))

    def test_set_puts_them_into_a_file(self):
        (self.folder / "s.yaml").write_text(json.dumps(flat({"type": "spheres", "name": "beads", "file": "none.ply"})))
        picture = octaray.render(self.folder / "s.yaml", set={
            "objects.beads.file": octaray.Points([[1, 0, 0]], radii=0.5),
            "materials.white.color": {"type": "image", "file": np.full((2, 2), 0.25)},
        })
        assert_allclose([at(picture["R"], 1, 0), at(picture["R"], -1, 0)], [0.25, 0], atol=1e-5)
        with self.assertRaisesRegex(octaray.SceneError, "^image.sampels: unknown key"):
            octaray.check(flat(), set={"image.sampels": 1})

    def test_a_mesh_wears_an_image(self):
        corners = np.array([[-1, 1, 0], [-1, -1, 0], [1, -1, 0], [1, 1, 0]])
        square = octaray.Mesh(corners, np.array([[0, 1, 2], [0, 2, 3]]), uvs=[[0, 0], [0, 1], [1, 1], [1, 0]])
        image = np.zeros((16, 16, 3), np.uint8)
        image[:8, :, 0], image[:, :8, 2] = 255, 188
        for pixels, blue in ((image, 0.503), (np.asfortranarray(image / 255), 188 / 255)):
            materials = {"white": {"color": {"type": "image", "file": pixels}}}
            rgb = octaray.render(flat({"type": "mesh", "file": square}, materials=materials)).rgb
            assert_allclose([at(rgb, 0.5, 0.5), at(rgb, -0.5, -0.5)], [[1, 0, 0], [0, 0, blue]], atol=0.005)

    def test_an_array_is_a_sky_or_a_shaders_channel(self):
        image = np.full((4, 8), 0.25)
        assert_allclose(octaray.render({"lights": [{"type": "environment", "file": image}]}, size=[4, 4]).rgb, 0.25)
        code = "void mainImage(out vec4 c, vec2 p) { c = 4. * texture(iChannel0, p); }"
        shader = {"shader": {"code": code, "channels": [{"file": image}]}}
        assert_allclose(octaray.render(shader, size=[4, 4]).rgb, 1, atol=1e-5)

    def test_distances_keep_the_shape_of_their_points(self):
        points = np.random.default_rng(1).uniform(-3, 3, (5, 1001, 3))
        found = octaray.distances({"type": "sphere", "radius": 2}, points)
        assert_allclose(found, np.linalg.norm(points, axis=-1) - 2, atol=1e-5)
        self.assertEqual(octaray.distances({"type": "sphere"}, np.empty((0, 3))).shape, (0,))

    def test_a_shapes_mesh_has_its_volume_and_can_be_rendered(self):
        torus = octaray.mesh({"type": "torus", "major_radius": 1, "minor_radius": 0.5}, cell=0.02)
        volume = np.linalg.det(torus.positions[torus.faces]).sum() / 6
        assert_allclose(volume, 2 * np.pi**2 * 0.25, rtol=0.005)
        picture = octaray.render(flat({"type": "mesh", "file": torus, "crease_angle": 0}))
        assert_allclose(at(picture["Z"], 0, 0), 3.5, atol=0.02)

    def test_wrong_ones_are_refused(self):
        triangle = np.eye(3)
        for kind, file, message in [
            ("spheres", octaray.Points([1, 2, 3], 1), r"shape \(N, 3\)"),
            ("spheres", octaray.Points([[0, 0, np.nan]], 1), "NaN"),
            ("spheres", octaray.Points(triangle, [1, 2]), r"radii must have the shape \(3,\)"),
            ("mesh", octaray.Mesh(triangle, np.array([[0, 1, 3]])), "from 0 to 2"),
            ("mesh", np.zeros((2, 2, 5)), "C up to 4"),
        ]:
            self.assertRaisesRegex(ValueError, message, octaray.check, flat({"type": kind, "file": file}))


class Failures(Case):
    def location_of(self, scene):
        with self.assertRaises(octaray.SceneError) as caught:
            octaray.render(scene)
        self.assertIn(caught.exception.location.source, str(caught.exception))
        return pickle.loads(pickle.dumps(caught.exception)).location

    def test_have_their_place(self):
        (self.folder / "s.yaml").write_text("objects:\n- {type: sphere, radios: 1}")
        self.assertEqual(self.location_of(self.folder / "s.yaml"), (str(self.folder / "s.yaml"), 2, 18))
        self.assertEqual(self.location_of(flat({"type": "sphere", "radius": -1})), ("objects.0.radius", 0, 0))
        self.assertEqual(self.location_of(flat({"type": "sphere", "radius": {1}})).source, "objects.0.radius")
        self.assertEqual(self.location_of({"shader": {"code": "\nfloat x = nil;"}}), ("shader.code", 2, 11))

    def test_a_keyword_is_named_by_its_key(self):
        self.assertRaisesRegex(octaray.SceneError, "^image.samples: 'samples' must", octaray.render, flat(), samples=0)

    def test_a_dict_that_holds_itself_is_refused(self):
        group = {"type": "group"}
        group["of"] = [group]
        self.assertRaisesRegex(octaray.SceneError, "holds itself", octaray.check, {"objects": [group]})

    def test_ctrl_c_stops_a_render_during_which_other_threads_run(self):
        interrupter = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
        with self.assertRaises(KeyboardInterrupt):
            interrupter.start()
            octaray.render(ENDLESS)

    def test_progress_may_stop_it_too(self):
        self.assertRaises(ZeroDivisionError, octaray.render, ENDLESS, progress=lambda done: 1 / 0)


class Manual(Case):
    def test_its_examples_run_and_have_the_right_types(self):
        examples = "".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL))
        (self.folder / "scenes").symlink_to(ROOT / "scenes")
        (self.folder / "right.py").write_text(examples)
        subprocess.run([sys.executable, "-B", "right.py"], cwd=self.folder, check=True)
        (self.folder / "wrong.py").write_text('import octaray\ncamera: octaray.keys.Camera = {"fow": 30}\n')
        checked = subprocess.run([sys.executable, "-m", "mypy", "."], cwd=self.folder, capture_output=True, text=True)
        self.assertRegex(checked.stdout, r'^wrong.py:2: .*"fow".*\nFound 1 error')
