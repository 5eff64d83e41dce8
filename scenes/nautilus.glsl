// A shell: a tube that grows along a logarithmic spiral.

const float turn = 6.2831853;
const float growth = 0.9;  // The logarithm of the factor for one turn.

// How many turns back from the mouth the nearest part of the tube lies.
float turns_at(vec3 p) {
  float around = fract(atan(p.y, p.x) / turn);
  return around + max(round(-log(length(p.xy) + 1e-4) / growth - around), 0.0);
}

// The distance, and 1 for the outside or 2 for the lining.
vec2 whorl(vec3 p, float turns) {
  float size = exp(-growth * turns);
  vec2 q = vec2(length(p.xy) - size, p.z) / size;
  float ribs = 0.012 * sin(44.0 * turn * turns + 3.0 * q.x);
  float wall = length(q) - 0.47;
  return vec2(size * max(wall - ribs, -wall - 0.05), wall > -0.03 ? 1 : 2);
}

vec2 map(vec3 p) {
  float turns = turns_at(p);
  vec2 nearest = whorl(p, turns);
  for (float step = -1.0; step <= 1.0; step += 2.0) {
    vec2 other = turns + step >= 0.0 ? whorl(p, turns + step) : vec2(9);
    if (other.x < nearest.x) nearest = other;
  }
  // Rays that come towards the mouth must not step over its rim.
  float rim = length(vec2(length(p.xz - vec2(1, 0)) - 0.445, p.y)) - 0.04;
  return rim < nearest.x ? vec2(rim, 2) : nearest;
}

vec3 stripes(vec3 p) {
  float wave = sin(17.0 * turn * turns_at(p) + 2.5 * sin(9.0 * p.z / length(p.xy)));
  return map(p).y > 1.5 ? vec3(1) : mix(vec3(1, 0.92, 0.8), vec3(0.5, 0.13, 0.03), smoothstep(-0.1, 0.5, wave));
}
