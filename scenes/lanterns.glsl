// Paper lanterns over still water. It runs on Shadertoy as it stands.

const float spacing = 3.0;

float hash(vec2 cell) {
  uint n = uint(int(cell.x) * 374761 + int(cell.y) * 668265 + 91);
  n = (n ^ n >> 13) * 1274126177u;
  return float((n ^ n >> 16) & 0xffffu) / 65535.0;
}

// From the middle of the lantern in this point's cell.
vec3 in_lantern(vec3 p, out float pick) {
  vec2 cell = round(p.xz / spacing);
  pick = hash(cell);
  p.xz -= cell * spacing + 0.6 * sin(vec2(40, 71) * pick);
  p.y -= 0.65 + 1.1 * pick * pick + 0.06 * sin(iTime + 30.0 * pick);
  return p;
}

float lanterns(vec3 p) {
  float pick;
  vec3 q = in_lantern(p, pick);
  float paper = length(q * vec3(1, 1.15, 1)) / 1.15 - 0.42 - 0.004 * abs(sin(45.0 * q.y));
  float rims = max(length(q.xz) - 0.17, abs(q.y) - 0.46);
  // No step may reach the next cell's lantern.
  vec2 to_edge = spacing * (0.5 - abs(p.xz / spacing - round(p.xz / spacing)));
  return min(min(paper, rims), min(to_edge.x, to_edge.y) + 0.4);
}

vec3 tint(float pick) { return mix(vec3(1, 0.1, 0.02), vec3(1, 0.5, 0.1), fract(7.0 * pick)); }

vec3 sky(vec3 direction) {
  return mix(vec3(0.11, 0.08, 0.16), vec3(0.004, 0.012, 0.05), sqrt(min(2.5 * abs(direction.y), 1.0)));
}

// What a ray sees, or what lies `behind` at the distance `far`.
vec3 trace(vec3 origin, vec3 direction, float far, vec3 behind) {
  if (direction.y > 0.0) far = min(far, (2.6 - origin.y) / direction.y);
  float t = 0.0;
  for (int i = 0; i < 120 && t < far; ++i) {
    vec3 p = origin + t * direction;
    float gap = lanterns(p);
    if (gap < 0.0005 * (1.0 + t)) {
      float pick;
      vec3 q = in_lantern(p, pick);
      float flame = max(-dot(normalize(q), direction), 0.0);
      vec3 paper = tint(pick) * (0.3 + 3.0 * pow(flame, 6.0)) * (0.6 + 0.4 * sqrt(abs(sin(45.0 * q.y))));
      return mix(sky(direction), length(q.xz) < 0.18 ? vec3(0.01) : paper, exp(-0.0012 * t * t));
    }
    t += gap;
  }
  return behind;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec3 eye = vec3(1.4, 1.0, -0.4 * iTime);
  vec3 direction = normalize(vec3((2.0 * fragCoord - iResolution.xy) / iResolution.y, -2.2));
  direction.xz *= mat2(0.94, -0.342, 0.342, 0.94);

  float to_water = direction.y < 0.0 ? min(-eye.y / direction.y, 70.0) : 70.0;
  vec3 behind = sky(direction);
  if (to_water < 70.0) {
    vec3 p = eye + to_water * direction;
    vec2 ripple = sin(p.xz * vec2(5, 9) + 2.0 * sin(p.zx * vec2(3.1, 1.7)) + iTime) * 0.012;
    vec3 mirrored = reflect(direction, normalize(vec3(ripple.x, 1, ripple.y)));
    behind = trace(p, mirrored, 70.0 - to_water, sky(mirrored)) * mix(0.12, 1.0, pow(1.0 + direction.y, 5.0));
  }
  vec3 light = trace(eye, direction, to_water, behind);
  fragColor = vec4(pow(1.0 - exp(-1.4 * light), vec3(1.0 / 2.2)), 1);
}
