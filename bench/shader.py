"""A workload as the fragment shader that a shader author would write: plain sphere tracing of one `map`."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from workloads import ALBEDO, EPSILON, FAR, MAX_STEPS, Json, Workload

SHAPES = """
float blend(float a, float b) {
  float h = max(SMOOTH - abs(a - b), 0.0);
  return min(a, b) - h * h * (0.25 / SMOOTH);
}
float box(vec3 p, vec3 inner, float r) {
  vec3 q = abs(p) - inner;
  return length(max(q, 0.0)) + min(max(q.x, max(q.y, q.z)), 0.0) - r;
}
float torus(vec3 p, float ring, float tube) { return length(vec2(length(p.xz) - ring, p.y)) - tube; }
float capsule(vec3 p, float reach, float r) { return length(vec3(p.x, p.y - clamp(p.y, -reach, reach), p.z)) - r; }
"""

MARCH = """
bool march(inout vec3 p, vec3 direction) {
  float t = 0.0;
  for (int i = 0; i < MAX_STEPS; ++i) {
    float d = map(p + t * direction);
    if (d < EPSILON) break;
    t += d;
    if (t > FAR) return false;
  }
  p += t * direction;
  return true;
}
"""

TRACING = """
layout(location = 0) uniform int sample_number;
out vec4 color;

vec3 normal_at(vec3 p) {
  vec3 sum = vec3(0);
  // A start that the compiler cannot know keeps it from making four copies of map.
  for (int i = min(sample_number, 0); i < 4; ++i) {
    vec3 corner = vec3(i == 0 || i == 3, i == 2 || i == 3, i == 1 || i == 3) * 2.0 - 1.0;
    sum += corner * map(p + 0.0005 * corner);
  }
  return normalize(sum);
}
vec3 camera_ray(vec2 pixel) {
  vec3 forward = normalize(-CAMERA), right = normalize(cross(forward, vec3(0, 1, 0)));
  vec2 film = (pixel - 0.5 * SIZE) * (2.0 * tan(radians(0.5 * FOV)) / SIZE.y);
  return normalize(forward + film.x * right + film.y * cross(right, forward));
}
"""

NORMALS = """
void main() {
  vec3 p = CAMERA;
  color = vec4(march(p, camera_ray(gl_FragCoord.xy)) ? normal_at(p) : vec3(0), 1);
}
"""

PATH = """
uint state;
float draw() {
  state = state * 747796405u + 2891336453u;
  uint word = ((state >> ((state >> 28) + 4u)) ^ state) * 277803737u;
  return float(((word >> 22) ^ word) >> 8) / 16777216.0;
}
void main() {
  state = uint(gl_FragCoord.x + 4096.0 * floor(gl_FragCoord.y)) * 9781u + uint(sample_number) * 2654435761u;
  vec3 p = CAMERA, direction = camera_ray(gl_FragCoord.xy + vec2(draw(), draw()) - 0.5);
  float weight = 1.0, light = 0.0;
  for (int bounce = min(sample_number, 0); bounce <= BOUNCES; ++bounce) {
    if (!march(p, direction)) { light = weight; break; }
    if (bounce == BOUNCES) break;
    vec3 normal = normal_at(p);
    float z = 2.0 * draw() - 1.0, angle = 6.2831853 * draw();
    direction = normalize(normal * 1.0001 + vec3(sqrt(1.0 - z * z) * vec2(cos(angle), sin(angle)), z));
    p += normal * (1.5 * EPSILON);
    weight *= ALBEDO;
  }
  color = vec4(vec3(light), 1) / float(SAMPLES);
}
"""


def literal(kind: str, values: Iterable[float]) -> str:
    return f"{kind}({', '.join(f'{value:.7f}' for value in values)})"


def local_point(shape: Json) -> str:
    moved = f"(p - {literal('vec3', shape['translate'])})"
    if shape["type"] == "sphere":
        return moved
    turn = np.eye(3)
    for axis, angle in enumerate(np.radians(shape["rotate"])):
        u, v = (axis + 1) % 3, (axis + 2) % 3
        step = np.eye(3)
        step[[u, u, v, v], [u, v, u, v]] = np.cos(angle), -np.sin(angle), np.sin(angle), np.cos(angle)
        turn = step @ turn
    # GLSL reads the rows as columns, which gives the inverse.
    return f"{literal('mat3', turn.flatten())} * {moved}"


def distance(shape: Json) -> str:
    if shape["type"] == "glsl":
        return f"{shape['function']}(p)"
    p = local_point(shape)
    if shape["type"] == "box":
        inner = literal("vec3", (side / 2 - shape["rounding"] for side in shape["size"]))
        return f"box({p}, {inner}, {shape['rounding']})"
    if shape["type"] == "torus":
        return f"torus({p}, {shape['major_radius']}, {shape['minor_radius']})"
    if shape["type"] == "capsule":
        return f"capsule({p}, {shape['to'][1]}, {shape['radius']})"
    return f"length{p} - float({shape['radius']})"


def definitions(work: Workload) -> list[str]:
    constants = {
        "SMOOTH": max(work.smooth, 1e-9),
        "EPSILON": EPSILON,
        "MAX_STEPS": MAX_STEPS,
        "FAR": FAR,
        "ALBEDO": ALBEDO,
        "BOUNCES": work.bounces,
        "SAMPLES": work.samples,
        "FOV": float(work.fov),
        "CAMERA": literal("vec3", work.camera),
        "SIZE": literal("vec2", work.size),
    }
    return [f"#define {name} {value}" for name, value in constants.items()]


def fragment_shader(work: Workload) -> str:
    join = "blend" if work.smooth > 0 else "min"
    first, *rest = (distance(shape) for shape in work.shapes)
    lines = ["#version 450", *definitions(work), SHAPES]
    lines += [shape.get("code", "") for shape in work.shapes]
    lines += ["float map(vec3 p) {", f"  float d = {first};", *(f"  d = {join}(d, {other});" for other in rest)]
    return "\n".join([*lines, "  return d;", "}", MARCH, TRACING, PATH if work.integrator == "path" else NORMALS])
