// Path traces diffuse spheres under a white sky with OSPRay.

#include <ospray/ospray.h>
#include <ospray/ospray_util.h>

#include <array>
#include <cstdlib>
#include <string>

#include "job.h"

namespace {

struct Marble {
  peer::Sphere sphere;
  peer::Vector color;
};

template <class Object>
Object committed(Object object) {
  ospCommit(object);
  return object;
}

OSPWorld build_world(const std::vector<Marble>& marbles) {
  // OSPRay shares these arrays, and reads the first two without a stride.
  static std::vector<peer::Vector> centers(marbles.size());
  static std::vector<float> radii(marbles.size());
  static std::vector<std::array<float, 4>> colors(marbles.size());
  for (std::size_t i = 0; i < marbles.size(); ++i) {
    const auto& [sphere, color] = marbles[i];
    centers[i] = sphere.center;
    radii[i] = sphere.radius;
    colors[i] = {color.x, color.y, color.z, 1};
  }
  OSPGeometry spheres = ospNewGeometry("sphere");
  ospSetObject(spheres, "sphere.position", ospNewSharedData(centers.data(), OSP_VEC3F, centers.size()));
  ospSetObject(spheres, "sphere.radius", ospNewSharedData(radii.data(), OSP_FLOAT, radii.size()));
  OSPMaterial white = ospNewMaterial("obj");
  ospSetVec3f(white, "kd", 1, 1, 1);
  OSPGeometricModel model = ospNewGeometricModel(committed(spheres));
  ospSetObject(model, "material", committed(white));
  ospSetObject(model, "color", ospNewSharedData(colors.data(), OSP_VEC4F, colors.size()));
  OSPGroup group = ospNewGroup();
  ospSetObjectAsData(group, "geometry", OSP_GEOMETRIC_MODEL, committed(model));
  OSPWorld world = ospNewWorld();
  ospSetObjectAsData(world, "instance", OSP_INSTANCE, committed(ospNewInstance(committed(group))));
  ospSetObjectAsData(world, "light", OSP_LIGHT, committed(ospNewLight("ambient")));
  return committed(world);
}

}  // namespace

int main(int /*count*/, char** words) {
  const peer::Job job(words);
  const std::string threads = "--osp:num-threads=" + std::to_string(job.threads);
  std::array options{"ospray", threads.c_str()};
  int option_count = options.size();
  if (ospInit(&option_count, options.data()) != OSP_NO_ERROR) return 1;
  const std::vector<Marble> marbles = job.read_input<Marble>();
  OSPWorld world = build_world(marbles);

  OSPCamera camera = ospNewCamera("perspective");
  const peer::Vector direction = job.look_at - job.camera;
  ospSetParam(camera, "position", OSP_VEC3F, &job.camera);
  ospSetParam(camera, "direction", OSP_VEC3F, &direction);
  ospSetFloat(camera, "fovy", job.fov);
  ospSetFloat(camera, "aspect", static_cast<float>(job.width) / static_cast<float>(job.height));
  ospCommit(camera);

  OSPRenderer renderer = ospNewRenderer("pathtracer");
  ospSetInt(renderer, "pixelSamples", job.samples);
  ospSetInt(renderer, "maxPathLength", job.bounces);
  ospSetUInt(renderer, "pixelFilter", OSP_PIXELFILTER_BOX);
  ospCommit(renderer);

  OSPFrameBuffer film = committed(ospNewFrameBuffer(job.width, job.height, OSP_FB_RGBA32F, OSP_FB_COLOR));
  const double seconds = job.best_time([&] { ospRenderFrameBlocking(film, renderer, camera, world); });
  job.finish(static_cast<const float*>(ospMapFrameBuffer(film, OSP_FB_COLOR)), true, 0, seconds);
  // OSPRay 3.2 crashes in its static destructors.
  std::fflush(stdout);
  std::_Exit(0);
}
