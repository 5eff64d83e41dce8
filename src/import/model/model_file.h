#pragma once

#include <functional>
#include <memory>

#include "octaray/model.h"

namespace octaray {

namespace limits {
/// These are for one file. Instances count once for each of their parts.
inline constexpr std::uint64_t triangles = 200'000'000;
inline constexpr std::uint64_t vertices = 200'000'000;
inline constexpr std::uint64_t model_instances = 1'000'000;
inline constexpr std::uint64_t model_bytes = 16ULL << 30;
}  // namespace limits

/// A model while it is read, and what the readers of all formats share. Their failures are an `Error` that
/// gives the cause alone.
struct ModelReading {
  /// Adds a mesh that stands once, about `origin`.
  void add_only_mesh(std::vector<Triangles> parts, const Vector& origin);
  /// Counts more of each, and fails past a limit.
  void count(std::uint64_t more_vertices, std::uint64_t more_triangles);

  /// Where a file is that the model names, perhaps as it was on another machine.
  std::filesystem::path locate(std::string name);
  /// The same for an image, which is held once.
  texture::Image image(const std::string& name);
  /// Gives the name that it will have in the scene. A failure of `read` matters only if it is used.
  std::string add_material(const std::string& name, const std::function<Material()>& read);

  std::filesystem::path file;
  ModelUse use{};
  Location named_at{};

  Model model{};
  std::vector<std::string> notices{};
  std::map<std::filesystem::path, std::shared_ptr<const Bitmap>> bitmaps{};
  std::uint64_t vertices = 0;
  std::uint64_t triangles = 0;
};

/// Turns a file's coordinates into floats. Those of a survey are taken from the first of them.
class LocalOrigin {
 public:
  Vec3<float> relative(const Vector& position);
  [[nodiscard]] Vector origin() const { return origin_.value_or(Vector{}); }

 private:
  std::optional<Vector> origin_;
};

bool is_model_file(const std::filesystem::path& file);

/// Fills in `reading.model`, in the format that the extension tells. Throws an `Error` that names the file.
void read_model(ModelReading& reading);

/// Applies `reading.use`, and drops what cannot be drawn. Throws `Error` if nothing is left.
void tidy(ModelReading& reading);

void read_obj(ModelReading& reading);
void read_stl(ModelReading& reading);
void read_ply_mesh(ModelReading& reading);
void read_gltf(ModelReading& reading);

}  // namespace octaray
