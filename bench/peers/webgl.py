"""Runs a shader as Shadertoy does, in GLSL ES 3.00 through EGL. It shares no code with octaray's reader.

    webgl.py SHADER MEDIA WIDTH HEIGHT TIME FRAMES REPEAT PICTURE

It saves the last frame as a NumPy array, and prints the best time of the draws that this needs, as JSON.
"""

from __future__ import annotations

import ctypes
import json
import re
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import OpenImageIO

FPS = 24
CUBE_SIDE = 1024
BUFFER_IDS = ["257", "258", "259", "260", "41", "4dXGR8", "XsXGR8", "4sXGR8", "XdfGR8", "4dX3Rr"]
CUBE = 4
NAMES = {
    name: int(value, 16)
    for header in ("GL/gl.h", "GL/glext.h", "EGL/egl.h", "EGL/eglext.h")
    for name, value in re.findall(r"#define\s+(\w+)\s+(0x\w{4,8})\b", Path("/usr/include", header).read_text())
}
VERTEX = """#version 300 es
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }"""
HEADER = """#version 300 es
precision highp float;
precision highp int;
#define HW_PERFORMANCE 1
uniform vec3 iResolution, iChannelResolution[4];
uniform float iTime, iTimeDelta, iFrameRate, iSampleRate, iChannelTime[4];
uniform vec4 iMouse, iDate;
uniform int iFrame;
uniform int face_of_cube;
out vec4 shown_color;
void st_assert(bool holds) {}
void st_assert(bool holds, int mark) {}
"""
CALLS = {
    "image": "mainImage(color_so_far, gl_FragCoord.xy); color_so_far.a = 1.;",
    "buffer": "mainImage(color_so_far, gl_FragCoord.xy);",
    "cubemap": """vec2 p = gl_FragCoord.xy / iResolution.xy * 2. - 1.;
      vec3 through[6] = vec3[](vec3(1, -p.y, -p.x), vec3(-1, -p.y, p.x), vec3(p.x, 1, p.y),
                               vec3(p.x, -1, -p.y), vec3(p.x, -p.y, 1), vec3(-p.x, -p.y, -1));
      mainCubemap(color_so_far, gl_FragCoord.xy, vec3(0), normalize(through[face_of_cube]));""",
}
EGL = ctypes.CDLL("libEGL.so.1")
EGL.eglGetProcAddress.restype = ctypes.c_void_p


def call(function: str, *arguments: Any) -> int:
    """Of EGL or OpenGL. A constant is given by its name, and an array stands for its address."""

    def to_c(value: Any) -> Any:
        if isinstance(value, float):
            return ctypes.c_float(value)
        if isinstance(value, np.ndarray):
            return ctypes.c_void_p(value.ctypes.data)
        return value if isinstance(value, bytes) else ctypes.c_ssize_t(NAMES.get(value, value))

    values = [to_c(value) for value in arguments]
    result = ctypes.c_ssize_t if re.match("egl(Get|Create)", function) else ctypes.c_int
    return int(ctypes.CFUNCTYPE(result)(EGL.eglGetProcAddress(function.encode()))(*values))


def generate(function: str) -> int:
    name = np.zeros(1, np.uint32)
    call(function, 1, name)
    return int(name[0])


def open_context() -> None:
    display = call("eglGetPlatformDisplay", "EGL_PLATFORM_SURFACELESS_MESA", 0, 0)
    call("eglInitialize", display, 0, 0)
    # Not every build of Mesa has OpenGL ES, but each takes its shaders in a desktop context.
    call("eglBindAPI", "EGL_OPENGL_API")
    version = np.array([NAMES["EGL_CONTEXT_MAJOR_VERSION"], 4, NAMES["EGL_NONE"]], np.int32)
    context = call("eglCreateContext", display, 0, 0, version)
    if not context or not call("eglMakeCurrent", display, 0, 0, context):
        sys.exit("no OpenGL 4 context")
    call("glEnable", "GL_TEXTURE_CUBE_MAP_SEAMLESS")
    call("glBindVertexArray", generate("glGenVertexArrays"))
    call("glBindFramebuffer", "GL_FRAMEBUFFER", generate("glGenFramebuffers"))
    call("glPixelStorei", "GL_UNPACK_ALIGNMENT", 1)


@dataclass
class Texture:
    kind: str
    size: tuple[int, int, int]
    name: int

    def targets(self) -> list[int]:
        if self.kind == "CUBE_MAP":
            return [NAMES["GL_TEXTURE_CUBE_MAP_POSITIVE_X"] + face for face in range(6)]
        return [NAMES[f"GL_TEXTURE_{self.kind}"]]


def upload(kind: str, layers: Any, storage: str) -> Texture:
    """The array is of layers, rows, columns and channels."""
    depth, height, width, channels = layers.shape
    texture = Texture(kind, (width, height, depth if kind == "3D" else 1), generate("glGenTextures"))
    call("glBindTexture", f"GL_TEXTURE_{kind}", texture.name)
    order = ["GL_RED", "GL_RG", "GL_RGB", "GL_RGBA"][channels - 1]
    number = "GL_UNSIGNED_BYTE" if layers.dtype == np.uint8 else "GL_FLOAT"
    layers = np.ascontiguousarray(layers)
    for target, layer in zip(texture.targets(), layers):
        if kind == "3D":
            call("glTexImage3D", target, 0, storage, width, height, depth, 0, order, number, layers)
        else:
            call("glTexImage2D", target, 0, storage, width, height, 0, order, number, layer)
    call("glGenerateMipmap", f"GL_TEXTURE_{kind}")
    return texture


def read_image(path: Path) -> Any:
    straight = OpenImageIO.ImageSpec()
    straight["oiio:UnassociatedAlpha"] = 1
    pixels = OpenImageIO.ImageInput.open(str(path), straight).read_image(OpenImageIO.UINT8)
    if pixels.shape[2] == 3:
        return np.dstack([pixels, np.full(pixels.shape[:2], 255, np.uint8)])
    return pixels


def load(kind: str, path: Path, sampler: dict[str, Any]) -> Texture:
    if kind == "keyboard":
        return upload("2D", np.zeros((1, 3, 256, 1), np.uint8), "GL_R8")
    if kind in ("music", "musicstream", "mic"):
        return upload("2D", np.repeat(np.array([0, 128], np.uint8), 512).reshape(1, 2, 512, 1), "GL_R8")
    flips = str(sampler.get("vflip")).lower() == "true"
    if kind == "volume":
        width, height, depth = np.fromfile(path, np.int32, 3, offset=4)
        layers = np.fromfile(path, np.uint8, offset=20).reshape(depth, height, width, -1)
    elif kind == "cubemap":
        faces = [path] + [path.with_stem(f"{path.stem}_{face}") for face in range(1, 6)]
        layers = np.array([read_image(face) for face in faces])
        layers = layers[[0, 1, 3, 2, 4, 5], ::-1] if flips else layers
    else:
        layers = read_image(path if kind == "texture" else path.with_suffix(".png"))[None, :: -1 if flips else 1]
    color = "GL_SRGB8_ALPHA8" if str(sampler.get("srgb")).lower() == "true" else "GL_RGBA8"
    shape = {"volume": "3D", "cubemap": "CUBE_MAP"}.get(kind, "2D")
    return upload(shape, layers, "GL_R8" if layers.shape[3] == 1 else color)


def buffer_number(item: dict[str, Any]) -> int | None:
    name = str(item.get("id"))
    return BUFFER_IDS.index(name) % 5 if name in BUFFER_IDS else None


class Input:
    def __init__(self, item: dict[str, Any], media: Path) -> None:
        kind, settings = item.get("ctype", item.get("type")), item["sampler"]
        self.buffer = buffer_number(item) if kind in ("buffer", "cubemap") else None
        self.type = {"cubemap": "samplerCube", "volume": "sampler3D"}.get(kind, "sampler2D")
        if self.buffer is None:
            self.texture = load(kind, media / Path(item.get("src", item.get("filepath"))).name, settings)
        self.has_levels = settings["filter"] == "mipmap"
        smooth = "GL_LINEAR" if settings["filter"] in ("linear", "mipmap") else "GL_NEAREST"
        self.sampler = generate("glGenSamplers")
        shrunk = "GL_LINEAR_MIPMAP_LINEAR" if self.has_levels else smooth
        wrap = "GL_REPEAT" if settings["wrap"] == "repeat" else "GL_CLAMP_TO_EDGE"
        for key, value in dict(MAG_FILTER=smooth, MIN_FILTER=shrunk, WRAP_S=wrap, WRAP_T=wrap, WRAP_R=wrap).items():
            call("glSamplerParameteri", self.sampler, f"GL_TEXTURE_{key}", value)


class Pass:
    def __init__(self, item: dict[str, Any], common: str, media: Path) -> None:
        self.inputs = {int(own["channel"]): Input(own, media) for own in item["inputs"]}
        types = [self.inputs[number].type if number in self.inputs else "sampler2D" for number in range(4)]
        samplers = "".join(f"uniform highp {own} iChannel{number};\n" for number, own in enumerate(types))
        main = f"void main() {{ vec4 color_so_far = vec4(0); {CALLS[item['type']]} shown_color = color_so_far; }}"
        fragment = "\n".join([HEADER, samplers, common, item["code"], "", main])
        self.program = call("glCreateProgram")
        for stage, source in (("GL_VERTEX_SHADER", VERTEX), ("GL_FRAGMENT_SHADER", fragment)):
            shader, text = call("glCreateShader", stage), np.frombuffer(source.encode() + b"\0", np.uint8)
            call("glShaderSource", shader, 1, np.array([text.ctypes.data], np.uintp), 0)
            call("glCompileShader", shader)
            call("glAttachShader", self.program, shader)
        call("glLinkProgram", self.program)
        call("glUseProgram", self.program)
        if call("glGetError"):
            sys.exit("it does not compile")

    def set(self, name: str, *values: float) -> None:
        function = f"glUniform{len(values)}{'i' if isinstance(values[0], int) else 'f'}"
        call(function, call("glGetUniformLocation", self.program, name.encode()), *values)

    def draw(self, target: Texture, buffers: dict[int, list[Texture]], frame: int, now: float) -> None:
        call("glUseProgram", self.program)
        for number in range(4):
            call("glActiveTexture", NAMES["GL_TEXTURE0"] + number)
            call("glBindTexture", "GL_TEXTURE_2D", 0)
            self.set(f"iChannel{number}", number)
            if (own := self.inputs.get(number)) is None:
                continue
            texture = own.texture if own.buffer is None else buffers[own.buffer][0]
            call("glBindTexture", f"GL_TEXTURE_{texture.kind}", texture.name)
            call("glBindSampler", number, own.sampler)
            self.set(f"iChannelResolution[{number}]", *map(float, texture.size))
        self.set("iResolution", *map(float, target.size))
        self.set("iDate", 2000.0, 0.0, 1.0, now)
        uniforms = dict(iFrame=frame, iTime=now, iTimeDelta=1 / FPS, iFrameRate=float(FPS), iSampleRate=44100.0)
        for name, value in uniforms.items():
            self.set(name, value)
        call("glViewport", 0, 0, *target.size[:2])
        for face, layer in enumerate(target.targets()):
            self.set("face_of_cube", face)
            call("glFramebufferTexture2D", "GL_FRAMEBUFFER", "GL_COLOR_ATTACHMENT0", layer, target.name, 0)
            call("glDrawArrays", "GL_TRIANGLES", 0, 3)


class Toy:
    def __init__(self, path: Path, media: Path, size: tuple[int, int]) -> None:
        items: list[Any] = [{"type": "image", "inputs": [], "code": path.read_text()}]
        if path.suffix == ".json":
            root = json.loads(path.read_text())
            items = root.get("Shader", root)["renderpass"]
        common = "".join(item["code"] for item in items if item["type"] == "common")
        self.size = size
        self.image = next(Pass(item, common, media) for item in items if item["type"] == "image")
        self.passes = {
            CUBE if item["type"] == "cubemap" else buffer_number(item["outputs"][0]) or 0: Pass(item, common, media)
            for item in items
            if item["type"] in ("buffer", "cubemap")
        }
        self.screen = upload("2D", np.zeros((1, size[1], size[0], 4), np.uint8), "GL_RGBA8")

    def blank(self, number: int) -> Texture:
        if number == CUBE:
            return upload("CUBE_MAP", np.zeros((6, CUBE_SIDE, CUBE_SIDE, 4), np.float32), "GL_RGBA16F")
        return upload("2D", np.zeros((1, self.size[1], self.size[0], 4), np.float32), "GL_RGBA32F")

    def run(self, start: float, frames: int) -> float:
        """Gives the seconds. Like octaray, it leaves out buffers that nothing reads and frames that leave no trace."""
        inputs = [own for each in (self.image, *self.passes.values()) for own in each.inputs.values()]
        read = {own.buffer for own in inputs if own.buffer is not None}
        buffers = {number: [self.blank(number), self.blank(number)] for number in read}
        with_levels = {own.buffer for own in inputs if own.has_levels}
        passes = {number: self.passes[number] for number in sorted(self.passes) if number in buffers}
        has_feedback = any(
            own.buffer is not None and own.buffer >= number
            for number, each in passes.items()
            for own in each.inputs.values()
        )
        call("glFinish")
        began = time.perf_counter()
        for frame in range(0 if has_feedback else frames - 1, frames):
            for number, each in passes.items():
                each.draw(buffers[number][1], buffers, frame, start + frame / FPS)
                buffers[number].reverse()
                if number in with_levels:
                    call("glBindTexture", f"GL_TEXTURE_{buffers[number][0].kind}", buffers[number][0].name)
                    call("glGenerateMipmap", f"GL_TEXTURE_{buffers[number][0].kind}")
        self.image.draw(self.screen, buffers, frames - 1, start + (frames - 1) / FPS)
        call("glFinish")
        return time.perf_counter() - began


def main() -> None:
    shader, media, width, height, start, frames, repeat, output = sys.argv[1:]
    open_context()
    toy = Toy(Path(shader), Path(media), (int(width), int(height)))
    # The first run compiles, and so it is not the best.
    seconds = min(toy.run(float(start), int(frames)) for _ in range(int(repeat) + 1))
    picture = np.zeros((int(height), int(width), 4), np.uint8)
    call("glReadPixels", 0, 0, int(width), int(height), "GL_RGBA", "GL_UNSIGNED_BYTE", picture)
    np.save(output, picture[::-1, :, :3] / np.float32(255))
    print(json.dumps({"prepare_seconds": 0, "render_seconds": seconds}))


if __name__ == "__main__":
    main()
