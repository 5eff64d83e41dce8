"""Renders a shot in Cycles. Blender runs this, with the folder that holds job.json after `--`."""

from __future__ import annotations

import json
import math
import sys
import time
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector


def to_blender(point: list[float]) -> Any:
    """With this, the two programs also lay an environment map out alike."""
    return Vector((-point[2], -point[0], point[1]))


def add_object(data: Any) -> Any:
    made = bpy.data.objects.new(data.name, data)
    bpy.context.scene.collection.objects.link(made)
    return made


def add_material(name: str, keys: dict[str, Any]) -> None:
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    nodes = material.node_tree.nodes
    if "base_color" in keys:
        shader = nodes["Principled BSDF"]
        shader.inputs["Base Color"].default_value = [*keys["base_color"], 1]
        shader.inputs["Roughness"].default_value = keys["specular_roughness"]
    elif "density" in keys:
        shader = nodes.new("ShaderNodeVolumePrincipled")
        shader.inputs["Color"].default_value = [*keys["albedo"], 1]
        shader.inputs["Density"].default_value = keys["density"]
        shader.inputs["Anisotropy"].default_value = keys["anisotropy"]
        material.cycles.homogeneous_volume = True
        nodes.remove(nodes["Principled BSDF"])
    elif "emission_luminance" in keys:
        shader = nodes.new("ShaderNodeEmission")
        shader.inputs["Color"].default_value = [*keys["emission_color"], 1]
        shader.inputs["Strength"].default_value = keys["emission_luminance"]
    else:
        shader = nodes.new("ShaderNodeBsdfDiffuse")
        shader.inputs["Color"].default_value = [*keys["color"], 1]
    output = nodes["Material Output"].inputs["Volume" if "density" in keys else "Surface"]
    material.node_tree.links.new(shader.outputs[0], output)


def add_lights(scene: dict[str, Any]) -> None:
    world = bpy.context.scene.world = bpy.data.worlds.new("sky")
    world.use_nodes = True
    color = world.node_tree.nodes["Background"].inputs["Color"]
    color.default_value = [*(scene["background"] or [0, 0, 0]), 1]
    for light in scene["lights"]:
        if light["type"] == "environment":
            image = world.node_tree.nodes.new("ShaderNodeTexEnvironment")
            image.image = bpy.data.images.load(light["file"])
            world.node_tree.links.new(image.outputs[0], color)
        else:
            sun = add_object(bpy.data.lights.new("sun", "SUN"))
            sun.data.energy, sun.data.angle = light["intensity"], math.radians(0.53)
            sun.rotation_euler = to_blender(light["direction"]).to_track_quat("-Z", "Y").to_euler()


def set_up(job: dict[str, Any]) -> Any:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    ours, scene = job["scene"], bpy.context.scene
    for name, keys in ours["materials"].items():
        add_material(name, keys)
    for vertices, faces, is_smooth, material in job["meshes"]:
        mesh = bpy.data.meshes.new("mesh")
        mesh.from_pydata([to_blender(vertex) for vertex in vertices], [], faces)
        mesh.polygons.foreach_set("use_smooth", [is_smooth] * len(faces))
        mesh.materials.append(bpy.data.materials[material])
        add_object(mesh)
    add_lights(ours)
    camera = scene.camera = add_object(bpy.data.cameras.new("camera"))
    camera.location = to_blender(ours["camera"]["position"])
    forward = to_blender(ours["camera"]["look_at"]) - camera.location
    camera.rotation_euler = forward.to_track_quat("-Z", "Y").to_euler()
    camera.data.sensor_fit, camera.data.clip_end = "VERTICAL", 1e5
    camera.data.angle_y = math.radians(ours["camera"]["fov"])

    render, cycles = scene.render, scene.cycles
    render.engine, render.use_persistent_data = "CYCLES", True
    render.resolution_x, render.resolution_y = ours["image"]["size"]
    render.threads_mode, render.threads = "FIXED", job["threads"]
    render.image_settings.file_format = "OPEN_EXR"
    cycles.pixel_filter_type = "BOX"
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    cycles.sample_clamp_indirect = cycles.blur_glossy = cycles.light_sampling_threshold = 0
    cycles.max_bounces = cycles.diffuse_bounces = cycles.glossy_bounces = ours["integrator"]["max_bounces"] - 1
    cycles.volume_bounces, cycles.transparent_max_bounces = cycles.max_bounces, 256
    return scene


def main() -> None:
    folder = Path(sys.argv[-1])
    job = json.loads((folder / "job.json").read_text())
    scene = set_up(job)

    def timed(samples: int, seed: int) -> float:
        scene.cycles.samples, scene.cycles.seed = samples, seed
        scene.render.filepath = str(folder / f"cycles{seed}.exr")
        start = time.process_time()
        bpy.ops.render.render(write_still=True)
        return time.process_time() - start

    # The first builds the trees, and the second shows what any render costs besides its samples.
    overhead = min(timed(1, 0), timed(1, 0))
    samples = job["samples"]
    seconds = (min(timed(samples, seed) for seed in (1, 2)) - overhead) * samples / (samples - 1)
    (folder / "cycles.json").write_text(json.dumps({"cpu_seconds": seconds}))


if __name__ == "__main__":
    main()
