// Renders the normals of spheres with Embree at its best: a high-quality tree, coherent packets of 8, and
// a vectorised user geometry, which is several times as fast as its own spheres.

#include <embree4/rtcore.h>

#include <array>
#include <atomic>
#include <bit>
#include <string>
#include <thread>
#include <utility>

#include "job.h"

namespace {

using peer::Sphere;
using peer::Vector;

constexpr int tile = 64;
constexpr int lanes = 8;

void bound(const RTCBoundsFunctionArguments* arguments) {
  const auto& [c, r] = static_cast<const Sphere*>(arguments->geometryUserPtr)[arguments->primID];
  *arguments->bounds_o = {c.x - r, c.y - r, c.z - r, 0, c.x + r, c.y + r, c.z + r, 0};
}

template <int width>
void intersect_lanes(const Sphere sphere, const int* __restrict valid,
                     RTCRayHitNt<width>* __restrict packet) {
  auto& ray = packet->ray;
  auto& hit = packet->hit;
#pragma omp simd
  for (int i = 0; i < width; ++i) {
    const float x = ray.org_x[i] - sphere.center.x;
    const float y = ray.org_y[i] - sphere.center.y;
    const float z = ray.org_z[i] - sphere.center.z;
    const float along = -(x * ray.dir_x[i] + y * ray.dir_y[i] + z * ray.dir_z[i]);
    const float half_squared = octaray::square(sphere.radius) - octaray::square(x + along * ray.dir_x[i]) -
                               octaray::square(y + along * ray.dir_y[i]) -
                               octaray::square(z + along * ray.dir_z[i]);
    const float t = along - std::sqrt(std::abs(half_squared));
    // Masked stores are slow on some processors.
    const bool hits =
        static_cast<bool>(static_cast<int>(valid[i] != 0) & static_cast<int>(half_squared >= 0) &
                          static_cast<int>(t > 0) & static_cast<int>(t < ray.tfar[i]));
    const auto keep = [hits](float& stored, float found) {
      stored = std::bit_cast<float>(
          std::bit_cast<int>(stored) ^
          ((std::bit_cast<int>(stored) ^ std::bit_cast<int>(found)) & -static_cast<int>(hits)));
    };
    keep(ray.tfar[i], t);
    keep(hit.Ng_x[i], x + t * ray.dir_x[i]);
    keep(hit.Ng_y[i], y + t * ray.dir_y[i]);
    keep(hit.Ng_z[i], z + t * ray.dir_z[i]);
  }
}

void intersect(const RTCIntersectFunctionNArguments* arguments) {
  const Sphere sphere = static_cast<const Sphere*>(arguments->geometryUserPtr)[arguments->primID];
  const auto as_packet = [&]<int width>(std::integral_constant<int, width> /*width*/) {
    if (std::cmp_equal(arguments->N, width))
      intersect_lanes(sphere, arguments->valid, reinterpret_cast<RTCRayHitNt<width>*>(arguments->rayhit));
  };
  as_packet(std::integral_constant<int, 8>());
  as_packet(std::integral_constant<int, 4>());
  as_packet(std::integral_constant<int, 1>());
}

RTCScene build(RTCDevice device, std::vector<Sphere>& spheres) {
  RTCScene scene = rtcNewScene(device);
  rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_HIGH);
  RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_USER);
  rtcSetGeometryUserPrimitiveCount(geometry, static_cast<unsigned>(spheres.size()));
  rtcSetGeometryUserData(geometry, spheres.data());
  rtcSetGeometryBoundsFunction(geometry, bound, nullptr);
  rtcSetGeometryIntersectFunction(geometry, intersect);
  rtcCommitGeometry(geometry);
  rtcAttachGeometry(scene, geometry);
  rtcReleaseGeometry(geometry);
  rtcCommitScene(scene);
  return scene;
}

class Renderer {
 public:
  using Planes = std::array<std::array<float, lanes>, 3>;

  Renderer(const peer::Job& job, RTCScene scene) : job_(job), scene_(scene) {
    const float pixel = 2 * std::tan(job.fov * octaray::pi / 360) / static_cast<float>(job.height);
    const Vector forward = normalize(job.look_at - job.camera);
    right_ = normalize(cross(forward, Vector{0, 1, 0})) * pixel;
    down_ = cross(forward, right_);
    first_ = forward + right_ * (0.5F - static_cast<float>(job.width) / 2) +
             down_ * (0.5F - static_cast<float>(job.height) / 2);
  }

  /// Like `octaray bench`, it keeps no more than a tile unless it is given a `picture`.
  void render(float* picture) const {
    const int across = (job_.width + tile - 1) / tile;
    std::atomic<int> next = 0;
    const auto work = [&] {
      std::vector<Planes> film(tile * tile / lanes);
      for (int index = next++; index / across * tile < job_.height; index = next++) {
        for (int packet = 0; packet < tile * tile / lanes; ++packet) {
          const int left = index % across * tile + packet % (tile / 4) * 4;
          const int top = index / across * tile + packet / (tile / 4) * 2;
          if (left >= job_.width || top >= job_.height) continue;
          trace(left, top, film[static_cast<std::size_t>(packet)]);
          if (picture != nullptr) store(left, top, film[static_cast<std::size_t>(packet)], picture);
        }
      }
    };
    std::vector<std::jthread> helpers(static_cast<std::size_t>(job_.threads - 1));
    for (auto& helper : helpers) helper = std::jthread(work);
    work();
  }

 private:
  void trace(int left, int top, Planes& normals) const {
    alignas(64) std::array<int, lanes> valid;
    valid.fill(-1);
    RTCRayHit8 packet;
    auto& [ray, hit] = packet;
    for (int i = 0; i < lanes; ++i) {
      const Vector direction = normalize(first_ + right_ * static_cast<float>(left + i % 4) +
                                         down_ * static_cast<float>(top + (i >> 2)));
      std::tie(ray.org_x[i], ray.org_y[i], ray.org_z[i]) =
          std::tie(job_.camera.x, job_.camera.y, job_.camera.z);
      std::tie(ray.dir_x[i], ray.dir_y[i], ray.dir_z[i]) = std::tie(direction.x, direction.y, direction.z);
      ray.tnear[i] = ray.time[i] = hit.Ng_x[i] = hit.Ng_y[i] = hit.Ng_z[i] = 0;
      ray.tfar[i] = octaray::infinity;
      ray.mask[i] = ~0U;
      ray.flags[i] = 0;
    }
    RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
    rtcIntersect8(valid.data(), scene_, &packet, &arguments);
    for (std::size_t i = 0; i < lanes; ++i) {
      const Vector normal{hit.Ng_x[i], hit.Ng_y[i], hit.Ng_z[i]};
      const Vector unit = normal / (length(normal) + octaray::tiny);
      std::tie(normals[0][i], normals[1][i], normals[2][i]) = std::tie(unit.x, unit.y, unit.z);
    }
  }

  void store(int left, int top, const Planes& normals, float* picture) const {
    for (int i = 0; i < lanes; ++i) {
      const int x = left + i % 4;
      const int y = top + i / 4;
      for (int channel = 0; channel < 3 && x < job_.width && y < job_.height; ++channel) {
        picture[(std::ptrdiff_t{y} * job_.width + x) * 4 + channel] = normals[channel][i];
      }
    }
  }

  const peer::Job& job_;
  RTCScene scene_;
  Vector first_{}, right_{}, down_{};
};

}  // namespace

int main(int /*count*/, char** words) {
  const peer::Job job(words);
  std::vector<Sphere> spheres = job.read_input<Sphere>();
  RTCDevice device =
      rtcNewDevice(("max_isa=avx2,frequency_level=simd256,threads=" + std::to_string(job.threads)).c_str());
  std::vector<RTCScene> scenes;
  const double build_seconds = job.best_time([&] { scenes.push_back(build(device, spheres)); });
  const Renderer renderer(job, scenes.back());
  const double render_seconds = job.best_time([&] { renderer.render(nullptr); });
  std::vector<float> picture(job.values());
  renderer.render(picture.data());
  job.finish(picture.data(), false, build_seconds, render_seconds);
}
