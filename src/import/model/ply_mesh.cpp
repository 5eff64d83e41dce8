#include <algorithm>

#include "import/input_file.h"
#include "import/model/model_file.h"
#include "import/model/normals.h"
#include "import/model/polygons.h"
#include "import/ply_colors.h"
#include "import/ply_rows.h"
#include "math/vector.h"

namespace octaray {
namespace {

using ply::Element;

std::optional<std::size_t> find_list(const Element& element, std::initializer_list<std::string_view> names) {
  for (std::size_t column = 0; const ply::Property& property : element.properties) {
    if (property.length_type && std::ranges::contains(names, property.name)) return column;
    ++column;
  }
  return std::nullopt;
}

std::optional<Vec3<std::size_t>> find_uv(const Element& element) {
  for (const auto& [u, v] :
       {std::pair{"s", "t"}, {"u", "v"}, {"texture_u", "texture_v"}, {"texture_s", "texture_t"}}) {
    if (const auto columns = element.find(Vec3<std::string>{u, v, v})) return columns;
  }
  return std::nullopt;
}

Vec2<float> from_bottom_left(double u, double v) {
  return {static_cast<float>(u), static_cast<float>(1 - v)};
}

class PlyMeshReader {
 public:
  explicit PlyMeshReader(ModelReading& reading)
      : reading_(reading),
        stream_(open_input(reading.file)),
        header_(ply::read_header(stream_)),
        rows_(ply::rows_of(stream_, header_)) {}

  void read() {
    const auto has_faces = [](const Element& element) {
      return (element.name == "face" || element.name == "tristrips") && element.count != 0;
    };
    const auto last = std::ranges::find_last_if(header_.elements, has_faces).begin();
    if (last == header_.elements.end())
      throw Error("it has no faces; its points can be drawn with {type: spheres, file: ..., radius: 0.01}");
    for (const Element& element : std::span(header_.elements.begin(), last + 1)) {
      ply::refuse_impossible_count(element, header_.encoding, std::filesystem::file_size(reading_.file));
      wanted_.assign(element.properties.size(), false);
      row_.resize(wanted_.size());
      if (element.name == "vertex" && part_.positions.empty()) {
        read_vertices(element);
      } else if (has_faces(element)) {
        read_faces(element);
      } else {
        ply::for_each_row(element, [&] { rows_->skip(element); });
      }
    }
    finish();
  }

 private:
  void want(const std::optional<Vec3<std::size_t>>& three) {
    if (three) wanted_[three->x] = wanted_[three->y] = wanted_[three->z] = true;
  }
  [[nodiscard]] Vector values(const Vec3<std::size_t>& three) const {
    return each(three, [this](std::size_t column) { return row_[column]; });
  }
  [[nodiscard]] Vec3<float> color_in_row() const {
    return each(colors_->in_row(row_),
                [](double x) { return static_cast<float>(x > 0 ? min(x, any_number.highest) : 0); });
  }
  void want_colors(const Element& element) {
    if (!colors_) colors_ = ply::Colors::of(element);
    if (colors_ && part_.colors.empty()) want(colors_->columns());
  }

  void read_vertices(const Element& element) {
    reading_.count(*element.count, 0);
    const auto position = element.find(Vec3<std::string>{"x", "y", "z"});
    if (!position) throw Error("the vertices need the properties x, y and z");
    const auto normal = element.find(Vec3<std::string>{"nx", "ny", "nz"});
    const auto uv = find_uv(element);
    for (const auto& three : {position, normal, uv}) want(three);
    want_colors(element);
    part_.positions.reserve(*element.count);
    ply::for_each_row(element, [&] {
      rows_->read(element, wanted_, row_);
      part_.positions.push_back(origin_.relative(values(*position)));
      if (normal) part_.normals.push_back(cast<float>(values(*normal)));
      if (uv) part_.uvs.push_back(from_bottom_left(row_[uv->x], row_[uv->y]));
      if (colors_) part_.colors.push_back(color_in_row());
    });
  }

  static std::uint32_t vertex_at(double index, std::size_t count) {
    if (!(index >= 0 && index < static_cast<double>(count)))
      throw Error(fmt::format("there is no vertex {}; there are {}, counted from 0", index, count));
    return static_cast<std::uint32_t>(index);
  }

  /// For a face that has uvs or a colour of its own.
  void give_own_vertices(std::span<const double> uvs, bool has_color) {
    reading_.count(loop_.size(), 0);
    for (std::size_t corner = 0; std::uint32_t& vertex : loop_) {
      const auto copy_in = [vertex](auto& list) {
        if (!list.empty()) list.push_back(list[vertex]);
      };
      copy_in(part_.positions);
      copy_in(part_.normals);
      copy_in(part_.uvs);
      copy_in(part_.colors);
      vertex = static_cast<std::uint32_t>(part_.positions.size() - 1);
      if (2 * corner + 1 < uvs.size())
        part_.uvs.back() = from_bottom_left(uvs[2 * corner], uvs[2 * corner + 1]);
      if (has_color) part_.colors.back() = color_in_row();
      ++corner;
    }
  }

  void read_faces(const Element& element) {
    const auto indices = find_list(element, {"vertex_indices", "vertex_index"});
    if (!indices) throw Error("the faces need the list 'vertex_indices'");
    const bool is_strips = element.name == "tristrips";
    const auto uvs = is_strips ? std::nullopt : find_list(element, {"texcoord"});
    const std::size_t count = part_.positions.size();
    const bool has_color = !colors_ && !is_strips && ply::Colors::of(element);
    wanted_[*indices] = wanted_[uvs.value_or(*indices)] = true;
    if (has_color) want_colors(element);
    if (has_color) part_.colors.resize(count);
    if (uvs) part_.uvs.resize(count);
    part_.faces.reserve(std::min(*element.count, limits::triangles));

    ply::for_each_row(element, [&] {
      rows_->read(element, wanted_, row_);
      const std::size_t before = part_.faces.size();
      loop_.clear();
      for (const double index : rows_->lists[*indices]) {
        if (is_strips && index == -1) {
          add_strip(std::exchange(loop_, {}), part_);
        } else {
          loop_.push_back(vertex_at(index, count));
        }
      }
      if (uvs || has_color)
        give_own_vertices(uvs ? std::span(rows_->lists[*uvs]) : std::span<double>(), has_color);
      is_strips ? add_strip(loop_, part_) : add_polygon(loop_, part_);
      reading_.count(0, part_.faces.size() - before);
    });
  }

  void finish() {
    if (const std::string guess = colors_ ? colors_->decode(part_.colors, reading_.use.colors) : "";
        !guess.empty())
      reading_.notices.push_back(guess);
    if (!header_.texture_file.empty() && !part_.uvs.empty()) {
      part_.colors.clear();
      part_.material = reading_.add_material("texture", [&] {
        return Material{material::Diffuse{{}, texture::Pattern{reading_.image(header_.texture_file)}}};
      });
    }
    // The format has one normal for each vertex, so writers average them across creases.
    if (!reading_.use.crease_angle)
      complete_normals(part_, usual_crease_angle, StatedNormals::replaced_at_creases);
    std::vector<Triangles> parts(1);
    parts[0] = std::move(part_);
    reading_.add_only_mesh(std::move(parts), origin_.origin());
  }

  ModelReading& reading_;
  std::ifstream stream_;
  const ply::Header header_;
  std::unique_ptr<ply::Rows> rows_;
  std::vector<bool> wanted_;
  std::vector<double> row_;
  std::vector<std::uint32_t> loop_;
  std::optional<ply::Colors> colors_;
  LocalOrigin origin_;
  Triangles part_;
};

}  // namespace

void read_ply_mesh(ModelReading& reading) { PlyMeshReader(reading).read(); }

}  // namespace octaray
