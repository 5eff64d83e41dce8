"""Puts a shot over its plate in Blender's compositor, and blurs it by its vectors.

    blender -b --factory-startup -P tools/composite_in_blender.py -- SHOT.exr PLATE OUTPUT.png [SHUTTER]

The shot is transparent and as large as the plate. It has no blur of its own, and has the passes shadow_catcher, motion
and depth. Debian's Blender needs python3-openimageio.
"""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import bpy
import OpenImageIO

USUAL_SHUTTER = 0.5
BLUR_SAMPLES = 64


class Graph:
    def __init__(self, tree: Any) -> None:
        self.tree = tree
        tree.nodes.clear()

    def add(self, kind: str, inputs: dict[int, Any], **settings: Any) -> Any:
        """Each input is another node's output."""
        node = self.tree.nodes.new("CompositorNode" + kind)
        for name, value in settings.items():
            setattr(node, name, value)
        for number, source in inputs.items():
            self.tree.links.new(source, node.inputs[number])
        return node

    def read(self, file: str) -> Any:
        return self.add("Image", {}, image=bpy.data.images.load(str(Path(file).resolve())))


def read_speed(graph: Graph, shot_file: str) -> Any:
    """The compositor cannot read a layer of two channels. It wants the way back, and then the way on reversed."""
    channels = ("backward.u", "backward.v", "forward.u", "forward.v")
    vectors = OpenImageIO.ImageBufAlgo.channels(OpenImageIO.ImageBuf(shot_file), channels).get_pixels()
    height, width, _ = vectors.shape
    image = bpy.data.images.new("speed", width, height, alpha=True, float_buffer=True, is_data=True)
    image.pixels.foreach_set((vectors[::-1] * (1, 1, -1, -1)).astype("float32").ravel())
    return graph.add("Image", {}, image=image)


def main(shot_file: str, plate_file: str, output: str, shutter: str = str(USUAL_SHUTTER)) -> None:
    scene = bpy.context.scene
    scene.use_nodes = True
    graph = Graph(scene.node_tree)
    shot, plate = graph.read(shot_file), graph.read(plate_file)

    lit = graph.add("MixRGB", {1: plate.outputs[0], 2: shot.outputs["shadow_catcher"]}, blend_type="MULTIPLY")
    speed = read_speed(graph, shot_file)
    blurred = graph.add("VecBlur", {0: shot.outputs["Combined"], 1: shot.outputs["Depth"], 2: speed.outputs[0]},
                        samples=BLUR_SAMPLES, factor=float(shutter))
    graph.add("Composite", {0: graph.add("AlphaOver", {1: lit.outputs[0], 2: blurred.outputs[0]}).outputs[0]})

    scene.render.resolution_x, scene.render.resolution_y = plate.image.size
    scene.view_settings.view_transform = "Standard"
    scene.render.filepath = str(Path(output).resolve())
    bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    main(*sys.argv[sys.argv.index("--") + 1:])
