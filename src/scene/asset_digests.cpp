#include "scene/asset_digests.h"

#include <atomic>

#include "camera/camera_track.h"
#include "image/texels.h"
#include "import/image_source.h"
#include "math/digest.h"
#include "parallel/build_cache.h"
#include "vdb/level_set.h"
#include "vdb/voxel_grid.h"

namespace octaray {
namespace {

std::uint64_t contents_digest(const Bitmap& bitmap) { return digest_of(bitmap); }
std::uint64_t contents_digest(const VoxelGrid& grid) { return grid.digest(); }
std::uint64_t contents_digest(const Texels& texels) { return texels.digest(); }
std::uint64_t contents_digest(const LevelSet& grid) { return grid.digest(); }
std::uint64_t contents_digest(const CameraTrack& track) { return track.digest(); }
std::uint64_t contents_digest(const SourceText& source) { return digest(source.text); }

std::uint64_t contents_digest(const Drawing& drawing) {
  Digest all;
  for (const Drawing::Figure& figure : drawing.figures) {
    all.add(figure.size());
    for (const Drawing::Contour& contour : figure) all.add(digest(contour));
  }
  return all.add(digest(drawing.places)).value();
}

std::uint64_t contents_digest(const object::Particles& points) {
  return Digest()
      .add(digest(points.centers), digest(points.radii), digest(points.colors), digest(points.remainders),
           digest(points.scales), digest(points.rotations), digest(points.velocities))
      .value();
}

void work_out(const auto& asset, AssetDigests& digests) { digests.whole = contents_digest(asset); }

void work_out(const Model& model, AssetDigests& digests) {
  Digest all;
  for (const std::vector<Triangles>& mesh : model.meshes) {
    all.add(mesh.size());
    for (const Triangles& part : mesh) {
      digests.parts[&part] = Digest()
                                 .add(digest(part.positions), digest(part.faces), digest(part.normals),
                                      digest(part.uvs), digest(part.colors))
                                 .value();
      all.add(digests.parts[&part], digest(part.material), digest(part.name));
    }
  }
  for (const auto& [mesh, rows, name] : model.instances) all.add(mesh, rows, digest(name));
  digests.whole = all.value();
}

BuildCache& known_digests() {
  static BuildCache known;
  return known;
}

}  // namespace

bool AssetDigests::are_kept(const void* asset) {
  return known_digests().holds<AssetDigests>(reinterpret_cast<std::uintptr_t>(asset));
}

template <class Asset>
std::shared_ptr<const AssetDigests> AssetDigests::of(const std::shared_ptr<const Asset>& asset) {
  return known_digests().get<AssetDigests>(reinterpret_cast<std::uintptr_t>(asset.get()), [&] {
    constexpr std::size_t builds_between_sweeps = 1024;
    static std::atomic<std::size_t> builds = 0;
    if (++builds % builds_between_sweeps == 0) known_digests().take_count();
    auto digests = std::make_shared<AssetDigests>(asset);
    work_out(*asset, *digests);
    return digests;
  });
}

template std::shared_ptr<const AssetDigests> AssetDigests::of(const std::shared_ptr<const Bitmap>&);
template std::shared_ptr<const AssetDigests> AssetDigests::of(const std::shared_ptr<const VoxelGrid>&);
template std::shared_ptr<const AssetDigests> AssetDigests::of(const std::shared_ptr<const LevelSet>&);
template std::shared_ptr<const AssetDigests> AssetDigests::of(const std::shared_ptr<const Texels>&);
template std::shared_ptr<const AssetDigests> AssetDigests::of(const std::shared_ptr<const SourceText>&);
template std::shared_ptr<const AssetDigests> AssetDigests::of(const std::shared_ptr<const Drawing>&);
template std::shared_ptr<const AssetDigests> AssetDigests::of(
    const std::shared_ptr<const object::Particles>&);
template std::shared_ptr<const AssetDigests> AssetDigests::of(const std::shared_ptr<const Model>&);
template std::shared_ptr<const AssetDigests> AssetDigests::of(const std::shared_ptr<const CameraTrack>&);

}  // namespace octaray
