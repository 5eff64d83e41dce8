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
  OSPGeometry spheres = ospNewGeometry("sphere");
  ospSetObject(spheres, "sphere.position",
               ospNewSharedData(&marbles[0].sphere.center, OSP_VEC3F, marbles.size(), sizeof(Marble)));
  ospSetObject(spheres, "sphere.radius",
               ospNewSharedData(&marbles[0].sphere.radius, OSP_FLOAT, marbles.size(), sizeof(Marble)));
  OSPMaterial white = ospNewMaterial("obj");
  ospSetVec3f(white, "kd", 1, 1, 1);
  OSPGeometricModel model = ospNewGeometricModel(committed(spheres));
  ospSetObject(model, "material", committed(white));
  static std::vector<std::array<float, 4>> colors;
  colors.reserve(marbles.size());
  for (const auto& [sphere, color] : marbles) colors.push_back({color.x, color.y, color.z, 1});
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
