#include <fmt/format.h>

#include <charconv>

#include "import/input_file.h"
#include "import/model/model_file.h"
#include "import/model/mtl.h"
#include "import/model/normals.h"
#include "import/model/polygons.h"
#include "import/words.h"
#include "math/bounds.h"
#include "math/srgb.h"
#include "octaray/error.h"
#include "text/suggest.h"

namespace octaray {
namespace {

constexpr std::uint32_t no_index = 0xffffffffU;
/// Faces of a smoothing group have a crease only from a right angle on.
constexpr double smoothing_group_angle = 89;
/// So many of the vertices that were made at a position are tried for sharing.
constexpr int most_tried = 16;

class ObjReader {
 public:
  explicit ObjReader(ModelReading& reading) : reading_(reading) {}

  void read() {
    for_each_line(read_whole(reading_.file, limits::model_bytes), [this](Words line) { read_line(line); });
    const std::map<std::string, std::string> materials = read_mtl_files(libraries_, size(), reading_);
    const bool are_bytes =
        std::ranges::any_of(colors_, [](const Vec3<float>& color) { return largest(color) > 2; });
    for (const auto& [style, number] : numbers_) {
      Triangles& part = parts_[number];
      if (const auto found = materials.find(style.material); found != materials.end())
        part.material = found->second;
      part.name = style.name;
      for (Vec3<float>& color : part.colors)
        color =
            each(color, [&](float x) { return static_cast<float>(srgb_to_linear(are_bytes ? x / 255 : x)); });
      if (!part.colors.empty()) part.colors.resize(part.positions.size(), splat(1.0F));
      if (!part.uvs.empty()) part.uvs.resize(part.positions.size());
      if (!part.normals.empty()) part.normals.resize(part.positions.size());
      if (!reading_.use.crease_angle) complete_normals(part, style.crease_angle);
    }
    reading_.add_only_mesh(std::move(parts_), origin_.origin());
  }

 private:
  /// What faces must share to be in one part.
  struct Style {
    std::string name;
    std::string material;
    double crease_angle = usual_crease_angle;
    auto operator<=>(const Style&) const = default;
  };
  /// A vertex of a part. Those at one position are a list.
  struct Made {
    std::uint32_t part, uv, normal;
    std::uint32_t vertex;
    std::uint32_t earlier;
  };

  [[nodiscard]] double size() const {
    Bounds<float> bounds;
    for (const Vec3<float>& position : positions_) bounds.include(position);
    return bounds.finite() ? largest(bounds.size()) : 1;
  }

  void read_line(Words line) {
    const std::string_view keyword = line.next();
    if (keyword == "v") return read_position(line);
    if (keyword == "f") return read_face(line);
    if (keyword == "vn") return normals_.push_back(cast<float>(line.vector()));
    if (keyword == "vt")
      return uvs_.push_back(
          {static_cast<float>(line.number()), static_cast<float>(1 - (line.empty() ? 0 : line.number()))});
    if (keyword == "mtllib") libraries_.emplace_back(line.rest());
    if (keyword == "usemtl") style_.material = line.rest();
    has_objects_ = has_objects_ || keyword == "o";
    if (keyword == (has_objects_ ? "o" : "g")) style_.name = line.rest();
    if (keyword == "s")
      style_.crease_angle = line.peek() == "off" || line.peek() == "0" ? 0 : smoothing_group_angle;
    if (!keyword.starts_with('#')) part_ = no_index;
  }

  void read_position(Words line) {
    reading_.count(1, 0);
    positions_.push_back(origin_.relative(line.vector()));
    latest_.push_back(no_index);
    // A fourth number alone is a weight, which only curves use.
    std::array<float, 3> more{};
    std::size_t count = 0;
    for (; count < more.size() && !line.empty() && !line.peek().starts_with('#'); ++count) {
      const double value = line.number();
      more[count] = static_cast<float>(value > 0 ? min(value, 255.0) : 0);
    }
    if (count < more.size()) return;
    colors_.resize(positions_.size(), splat(1.0F));
    colors_.back() = {more[0], more[1], more[2]};
  }

  /// Takes one index, and any slash after it, from the front of a corner.
  static std::uint32_t take_index(std::string_view& corner, std::size_t count, const char* kind) {
    const std::string_view digits = corner.substr(0, corner.find('/'));
    corner.remove_prefix(std::min(corner.size(), digits.size() + 1));
    if (digits.empty()) return no_index;
    std::int64_t index = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), index);
    if (error != std::errc() || end != digits.data() + digits.size())
      throw Error(in_quotes(digits) + " is not an index");
    const std::int64_t number = index < 0 ? static_cast<std::int64_t>(count) + index : index - 1;
    if (number < 0 || std::cmp_greater_equal(number, count))
      throw Error(fmt::format("there is no {} {}; there are {} so far, counted from 1", kind, index, count));
    return static_cast<std::uint32_t>(number);
  }

  std::uint32_t vertex_for(std::string_view corner) {
    const std::uint32_t position = take_index(corner, positions_.size(), "vertex");
    if (position == no_index) throw Error("a corner of a face has no vertex");
    // Some writers give these two indices though they have written no such values.
    if (uvs_.empty()) corner.remove_prefix(std::min(corner.find('/'), corner.size()));
    const std::uint32_t uv = take_index(corner, uvs_.size(), "texture coordinate");
    const std::uint32_t normal = normals_.empty() ? no_index : take_index(corner, normals_.size(), "normal");

    std::uint32_t tried = latest_[position];
    for (int turn = 0; tried != no_index && turn < most_tried; ++turn, tried = made_[tried].earlier) {
      const Made& made = made_[tried];
      if (made.part == part_ && made.uv == uv && made.normal == normal) return made.vertex;
    }
    Triangles& part = parts_[part_];
    const auto vertex = static_cast<std::uint32_t>(part.positions.size());
    const auto append = [vertex]<class T>(std::vector<T>& list, const T& value, const T& filler) {
      list.resize(vertex, filler);
      list.push_back(value);
    };
    part.positions.push_back(positions_[position]);
    if (uv != no_index) append(part.uvs, uvs_[uv], {});
    if (normal != no_index) append(part.normals, normals_[normal], {});
    if (position < colors_.size()) append(part.colors, colors_[position], splat(1.0F));
    made_.push_back({part_, uv, normal, vertex,
                     std::exchange(latest_[position], static_cast<std::uint32_t>(made_.size()))});
    return vertex;
  }

  void read_face(Words line) {
    if (part_ == no_index) part_ = numbers_.try_emplace(style_, parts_.size()).first->second;
    if (part_ == parts_.size()) parts_.emplace_back();
    if (parts_.size() > limits::model_instances)
      throw Error(fmt::format("the limit is {} parts", limits::model_instances));
    loop_.clear();
    while (!line.empty() && !line.peek().starts_with('#')) loop_.push_back(vertex_for(line.next()));
    if (loop_.size() < 3) throw Error("a face needs three corners");
    reading_.count(0, loop_.size() - 2);
    add_polygon(loop_, parts_[part_]);
  }

  ModelReading& reading_;
  LocalOrigin origin_;
  std::vector<Vec3<float>> positions_;
  std::vector<Vec3<float>> colors_;
  std::vector<Vec3<float>> normals_;
  std::vector<Vec2<float>> uvs_;
  std::vector<std::string> libraries_;

  Style style_;
  bool has_objects_ = false;  ///< Otherwise groups give the names.
  std::map<Style, std::uint32_t> numbers_;
  std::vector<Triangles> parts_;
  std::uint32_t part_ = no_index;
  std::vector<std::uint32_t> latest_;  ///< For each position, the start of its list in `made_`.
  std::vector<Made> made_;
  std::vector<std::uint32_t> loop_;
};

}  // namespace

void read_obj(ModelReading& reading) { ObjReader(reading).read(); }

}  // namespace octaray
