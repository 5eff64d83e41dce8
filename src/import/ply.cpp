#include "import/ply.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "import/input_file.h"
#include "import/ply_colors.h"
#include "import/ply_placements.h"
#include "import/ply_rows.h"
#include "math/vector.h"
#include "octaray/error.h"
#include "text/suggest.h"

namespace octaray {
namespace {

/// Text that is called a float is rounded to one, as its binary form would be, unless that moves it by more.
constexpr double float_text_precision = 1e-4;

/// Picks a particle out of each row of the vertex element.
class VertexColumns {
 public:
  VertexColumns(const ply::Element& vertices, bool places_copies)
      : vertices_(vertices), colors_(ply::Colors::of(vertices)), wanted_(vertices.properties.size()) {
    if (*vertices.count > limits::particles) {
      throw Error(fmt::format("{} vertices, but the limit is {}", *vertices.count, limits::particles));
    }
    const auto center = vertices.find(Vec3<std::string>{"x", "y", "z"});
    if (!center) throw Error("the vertices need the properties x, y and z");
    center_ = *center;
    if (places_copies) {
      placement_columns_ = placements_.emplace(vertices).columns();
    } else {
      radius_ = vertices.find("radius") ? vertices.find("radius") : vertices.find("pscale");
    }
    for (const std::size_t column : placement_columns_) wanted_[column] = true;
    if (radius_) wanted_[*radius_] = true;
    for (const std::string prefix : {"v", "velocity_", "vel_"})
      velocity_ = velocity_ ? velocity_ : vertices.find(Vec3{prefix + "x", prefix + "y", prefix + "z"});
    // As Houdini has them.
    if (!velocity_) velocity_ = vertices.find(Vec3<std::string>{"v1", "v2", "v3"});
    for (const Vec3<std::size_t>& three :
         {center_, velocity_.value_or(center_), colors_ ? colors_->columns() : center_})
      wanted_[three.x] = wanted_[three.y] = wanted_[three.z] = true;
    negligible_ = vertices.properties[center_.x].type == ply::Type::float32 ? float_text_precision : 0;
    particles_.centers.reserve(*vertices.count);
    particles_.radii.reserve(radius_ ? *vertices.count : 0);
    particles_.colors.reserve(colors_ ? *vertices.count : 0);
  }

  [[nodiscard]] const std::vector<bool>& wanted() const { return wanted_; }

  void add(std::span<const double> row) {
    const Vector center = each(center_, [&](std::size_t column) { return row[column]; });
    const double radius = radius_ ? row[*radius_] : 0;
    const Vector color = colors_ ? colors_->in_row(row) : Vector{};
    const Vector velocity =
        velocity_ ? each(*velocity_, [&](std::size_t column) { return row[column]; }) : Vector{};
    // Depth cameras write NaN or infinity where they had no reading.
    double placement = 0;
    for (const std::size_t column : placement_columns_) placement += abs(row[column]);
    if (!std::isfinite(sum(center + color + velocity) + radius + placement)) return skip(row.size());
    require(placement, non_negative, "a scale or a rotation");
    require(largest(abs(center)), non_negative, "a coordinate");
    require(largest(abs(velocity)), non_negative, "a velocity");
    require(radius, non_negative, "a radius");
    for (const double value : {color.x, color.y, color.z}) require(value, non_negative, "a colour");

    const Vec3<float> rounded = particles_.centers.emplace_back(cast<float>(center));
    const Vector remainder = center - cast<double>(rounded);
    if (!particles_.remainders.empty() || largest(abs(remainder)) > negligible_) {
      particles_.remainders.reserve(*vertices_.count);
      particles_.remainders.resize(particles_.centers.size());
      particles_.remainders.back() = cast<float>(remainder);
    }
    if (radius_) particles_.radii.push_back(static_cast<float>(radius));
    if (velocity_) particles_.velocities.push_back(cast<float>(velocity));
    if (placements_) placements_->add(row, particles_);
    if (colors_) particles_.colors.push_back(cast<float>(color));
  }

  PlyPoints finish(const object::PointColors& stated) {
    std::vector<std::string> notices;
    if (skipped_ > 0)
      notices.push_back(
          fmt::format("skipped {} of {} points, which are NaN or infinite", skipped_, *vertices_.count));
    if (!gaps_.empty()) particles_.scales.resize(particles_.centers.size(), splat(1.0F));
    for (const std::size_t gap : gaps_) particles_.scales[gap] = {};
    if (const std::string guess = colors_ ? colors_->decode(particles_.colors, stated) : ""; !guess.empty())
      notices.push_back(guess);
    return {std::move(particles_), notices};
  }

 private:
  /// A copy of no size keeps the place, so that the later ones keep their names.
  void skip(std::size_t columns) {
    ++skipped_;
    if (!placements_) return;
    gaps_.push_back(particles_.centers.size());
    add(std::vector<double>(columns, 0));
  }

  static void require(double value, Range range, const char* what) {
    if (value < range.lowest || value > range.highest)
      throw Error(fmt::format("{} cannot be {}", what, value));
  }

  const ply::Element& vertices_;
  Vec3<std::size_t> center_{};
  std::optional<std::size_t> radius_;
  std::optional<Vec3<std::size_t>> velocity_;
  std::optional<ply::Colors> colors_;
  std::optional<ply::Placements> placements_;
  std::vector<std::size_t> placement_columns_;
  std::vector<bool> wanted_;
  double negligible_ = 0;
  std::size_t skipped_ = 0;
  std::vector<std::size_t> gaps_;
  object::Particles particles_;
};

}  // namespace

PlyPoints read_ply(std::istream& stream, std::uint64_t bytes, const object::PointUse& use) {
  const ply::Header header = ply::read_header(stream);
  const std::vector<ply::Element>& elements = header.elements;
  const auto vertices = std::ranges::find(elements, "vertex", &ply::Element::name);
  if (vertices == elements.end()) throw Error("it has no 'vertex' element");
  const auto rows = ply::rows_of(stream, header);
  for (const ply::Element& earlier : std::span(elements.begin(), vertices)) {
    ply::refuse_impossible_count(earlier, header.encoding, bytes);
    ply::for_each_row(earlier, [&] { rows->skip(earlier); });
  }

  ply::refuse_impossible_count(*vertices, header.encoding, bytes);
  VertexColumns columns(*vertices, use.places_copies);
  std::vector<double> row(vertices->properties.size());
  ply::for_each_row(*vertices, [&] {
    rows->read(*vertices, columns.wanted(), row);
    columns.add(row);
  });
  const auto next =
      std::find_if(vertices + 1, elements.end(), [](const auto& later) { return later.count != 0; });
  rows->expect_end(*vertices, next != elements.end() ? &*next : nullptr);
  return columns.finish(use.colors);
}

PlyPoints read_ply(const std::filesystem::path& file, const object::PointUse& use) {
  std::ifstream stream = open_input(file);
  try {
    if (!std::filesystem::is_regular_file(file)) throw Error("not a regular file");
    return read_ply(stream, std::filesystem::file_size(file), use);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", file.string(), error.what()));
  }
}

}  // namespace octaray
