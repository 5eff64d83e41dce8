"""Puts a shot over its plate in Blender's compositor, and blurs it by its vectors.

    blender -b --factory-startup -P tools/composite_in_blender.py -- SHOT.exr PLATE OUTPUT.png [SHUTTER]

The shot is transparent and as large as the plate. It has no blur of its own, and has the passes shadow_catcher, motion
and depth.
"""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import bpy

USUAL_SHUTTER = 0.5
BLUR_SAMPLES = 64


class Graph:
    def __init__(self, tree: Any) -> None:
        self.tree = tree
        tree.nodes.clear()

    def add(self, kind: str, inputs: dict[int, Any], **settings: Any) -> Any:
        """An input is a number or another node's output."""
        node = self.tree.nodes.new("CompositorNode" + kind)
        for name, value in settings.items():
            setattr(node, name, value)
        for number, source in inputs.items():
            if isinstance(source, float):
                node.inputs[number].default_value = source
            else:
                self.tree.links.new(source, node.inputs[number])
        return node

    def read(self, file: str) -> Any:
        return self.add("Image", {}, image=bpy.data.images.load(str(Path(file).resolve())))


def speed(graph: Graph, shot: Any) -> Any:
    """Blender wants the way to the last frame, and then the way from the next."""
    last, following = (graph.add("SeparateXYZ", {0: shot.outputs[name]}).outputs for name in ("backward", "forward"))
    reversed_ = [graph.add("Math", {0: following[axis], 1: -1.0}, operation="MULTIPLY").outputs[0] for axis in (0, 1)]
    return graph.add("CombineColor", dict(enumerate([last[0], last[1], *reversed_]))).outputs[0]


def main(shot_file: str, plate_file: str, output: str, shutter: str = str(USUAL_SHUTTER)) -> None:
    scene = bpy.context.scene
    scene.use_nodes = True
    graph = Graph(scene.node_tree)
    shot, plate = graph.read(shot_file), graph.read(plate_file)

    lit = graph.add("MixRGB", {1: plate.outputs[0], 2: shot.outputs["shadow_catcher"]}, blend_type="MULTIPLY")
    blurred = graph.add("VecBlur", {0: shot.outputs["Combined"], 1: shot.outputs["Depth"], 2: speed(graph, shot)},
                        samples=BLUR_SAMPLES, factor=float(shutter))
    graph.add("Composite", {0: graph.add("AlphaOver", {1: lit.outputs[0], 2: blurred.outputs[0]}).outputs[0]})

    scene.render.resolution_x, scene.render.resolution_y = plate.image.size
    scene.view_settings.view_transform = "Standard"
    scene.render.filepath = str(Path(output).resolve())
    bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    main(*sys.argv[sys.argv.index("--") + 1:])
