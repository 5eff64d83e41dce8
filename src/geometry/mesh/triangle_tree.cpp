#include "geometry/mesh/triangle_tree.h"

#include <algorithm>
#include <cstring>

#include "octaray/error.h"
#include "parallel/parallel.h"

namespace octaray::mesh {
namespace {

/// A tree of more triangles than this is built to take half the memory.
constexpr std::size_t most_unpacked_triangles = 4'000'000;

template <int lanes>
RTCDevice device_for(const char* settings) {
  static const std::unique_ptr<RTCDeviceTy, void (*)(RTCDevice)> device(rtcNewDevice(settings),
                                                                        rtcReleaseDevice);
  if (!device) throw Error("Embree could not start");
  return device.get();
}

RTCDevice device_for(int lanes) {
  if (lanes == 16) return device_for<16>("max_isa=avx512");
  return lanes == 8 ? device_for<8>("max_isa=avx2") : device_for<4>("max_isa=sse4.2");
}

void check_embree(int lanes) {
  const RTCError error = rtcGetDeviceError(device_for(lanes));
  if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
  if (error != RTC_ERROR_NONE) throw Error("Embree failed with error " + std::to_string(error));
}

template <class T>
void copy_to_buffer(RTCGeometry geometry, RTCBufferType type, RTCFormat format,
                    const std::vector<T>& values) {
  void* const buffer = rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof(T), values.size());
  if (buffer == nullptr) throw std::bad_alloc();
  std::memcpy(buffer, values.data(), values.size() * sizeof(T));
}

/// A robust tree lets no ray slip between two triangles.
void commit(RTCScene scene, bool is_compact, int lanes) {
  rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST | allows_filters |
                              (is_compact ? RTC_SCENE_FLAG_COMPACT : RTC_SCENE_FLAG_NONE));
  run_isolated([&] {
    rtcCommitScene(scene);
    check_embree(lanes);
  });
}

}  // namespace

void TriangleTree::add(RTCGeometry geometry) const {
  rtcCommitGeometry(geometry);
  rtcAttachGeometry(scene(), geometry);
  rtcReleaseGeometry(geometry);
}

TriangleTree::TriangleTree(std::span<const Triangles* const> parts, int lanes)
    : scene_(rtcNewScene(device_for(lanes)), rtcReleaseScene) {
  std::size_t triangles = 0;
  for (const Triangles* part : parts) {
    RTCGeometry geometry = rtcNewGeometry(device_for(lanes), RTC_GEOMETRY_TYPE_TRIANGLE);
    copy_to_buffer(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, part->positions);
    copy_to_buffer(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, part->faces);
    add(geometry);
    triangles += part->faces.size();
  }
  commit(scene(), triangles > most_unpacked_triangles, lanes);
}

TriangleTree::TriangleTree(std::vector<Instance> instances, int lanes)
    : scene_(rtcNewScene(device_for(lanes)), rtcReleaseScene), instances_(std::move(instances)) {
  for (const auto& [tree, place] : instances_) {
    RTCGeometry geometry = rtcNewGeometry(device_for(lanes), RTC_GEOMETRY_TYPE_INSTANCE);
    const auto& [x, y, z, offset] = place;
    const std::array rows{x.x, x.y, x.z, offset.x, y.x, y.y, y.z, offset.y, z.x, z.y, z.z, offset.z};
    rtcSetGeometryInstancedScene(geometry, tree->scene());
    rtcSetGeometryTransform(geometry, 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, rows.data());
    add(geometry);
  }
  commit(scene(), false, lanes);
}

Bounds<float> TriangleTree::bounds() const {
  RTCBounds box{};
  rtcGetSceneBounds(scene(), &box);
  return {{box.lower_x, box.lower_y, box.lower_z}, {box.upper_x, box.upper_y, box.upper_z}};
}

void TriangleTree::list_crossings(const Vec3<float>& origin, const Vec3<float>& direction,
                                  std::vector<Crossing>& crossings) const {
  struct Listing : QueryContext {
    std::vector<Crossing>* crossings;
  };
  const auto note_and_pass = [](const RTCFilterFunctionNArguments* found) {
    const auto& ray = *reinterpret_cast<const RTCRay*>(found->ray);
    const auto& hit = *reinterpret_cast<const RTCHit*>(found->hit);
    const bool leaves = dot(Vec3{ray.dir_x, ray.dir_y, ray.dir_z}, Vec3{hit.Ng_x, hit.Ng_y, hit.Ng_z}) > 0;
    static_cast<const Listing*>(found->context)->crossings->push_back({hit.instID[0], leaves ? 1 : -1});
    *found->valid = 0;
  };
  Listing listing{{}, &crossings};
  initialize(listing);
  RTCRay ray{origin.x, origin.y, origin.z, 0, direction.x, direction.y, direction.z, 0, infinity, ~0U, 0, 0};
  call_embree(rtcOccluded1, listing, note_and_pass, ray, scene());
}

}  // namespace octaray::mesh
