#include <fmt/format.h>

#include <cstring>

#include "import/input_file.h"
#include "import/model/model_file.h"
#include "import/model/normals.h"
#include "import/model/polygons.h"
#include "import/words.h"
#include "math/weld.h"
#include "octaray/error.h"
#include "text/plain_text.h"

namespace octaray {
namespace {

constexpr std::size_t stl_header_bytes = 84;
constexpr std::size_t stl_facet_bytes = 50;

std::uint64_t stated_facets(const std::string& bytes) {
  std::uint32_t count = 0;
  if (bytes.size() >= stl_header_bytes)
    std::memcpy(&count, &bytes[stl_header_bytes - sizeof count], sizeof count);
  return count;
}

/// Many binary files start with "solid" too.
bool is_text_stl(const std::string& bytes) {
  const std::string start = lower_case(std::string_view(bytes).substr(0, 4096));
  const bool is_wide = start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF");
  return bytes.size() != stl_header_bytes + stl_facet_bytes * stated_facets(bytes) &&
         (is_wide || (!start.contains('\0') && (start.contains("solid") || start.contains("facet"))));
}

void read_binary_stl(const std::string& bytes, ModelReading& reading, Triangles& part) {
  if (bytes.size() < stl_header_bytes) throw Error("it is cut short, or not an STL file");
  const std::uint64_t held = (bytes.size() - stl_header_bytes) / stl_facet_bytes;
  // Writers that stream their facets leave the count at 0.
  const std::uint64_t count = stated_facets(bytes) > 0 ? stated_facets(bytes) : held;
  if (count > held)
    throw Error(fmt::format("it is cut short, or not an STL file: it holds {} of {} triangles", held, count));
  reading.count(0, count);
  part.positions.resize(3 * count);
  for (std::uint32_t i = 0; i < count; ++i) {
    constexpr std::size_t vector_bytes = sizeof(Vec3<float>);
    std::memcpy(&part.positions[std::size_t{3} * i],
                &bytes[stl_header_bytes + stl_facet_bytes * i + vector_bytes], 3 * vector_bytes);
    part.faces.push_back({3 * i, 3 * i + 1, 3 * i + 2});
  }
}

void read_text_stl(std::string text, ModelReading& reading, LocalOrigin& origin, Triangles& part) {
  std::vector<std::uint32_t> loop;
  bool has_ended = false;
  for_each_line(std::move(text), [&](Words line) {
    while (!line.empty()) {
      const std::string word = lower_case(line.next());
      if (word == "solid" || word == "endsolid" || word == "end") has_ended = word != "solid";
      if (word == "vertex") {
        has_ended = false;
        loop.push_back(static_cast<std::uint32_t>(part.positions.size()));
        part.positions.push_back(origin.relative(line.vector()));
      } else if (word == "endloop") {
        reading.count(0, 1);
        add_polygon(std::exchange(loop, {}), part);
      } else if (word == "endsolid" || (word == "solid" && !line.rest().contains("endloop"))) {
        return;
      }
    }
  });
  if (!has_ended) throw Error("it is cut short: it has no 'endsolid'");
}

void share_vertices(Triangles& part) {
  std::vector<std::uint32_t> numbers = first_equals(part.positions);
  std::vector<Vec3<float>> distinct;
  for (std::uint32_t i = 0; i < numbers.size(); ++i) {
    if (numbers[i] == i) distinct.push_back(part.positions[i]);
    numbers[i] = numbers[i] == i ? static_cast<std::uint32_t>(distinct.size() - 1) : numbers[numbers[i]];
  }
  for (Face& face : part.faces) face = {numbers[face[0]], numbers[face[1]], numbers[face[2]]};
  part.positions = std::move(distinct);
}

}  // namespace

void read_stl(ModelReading& reading) {
  std::vector<Triangles> parts(1);
  LocalOrigin origin;
  if (std::string bytes = read_whole(reading.file, limits::model_bytes); is_text_stl(bytes)) {
    read_text_stl(std::move(bytes), reading, origin, parts[0]);
  } else {
    read_binary_stl(bytes, reading, parts[0]);
  }
  share_vertices(parts[0]);
  if (!reading.use.crease_angle) complete_normals(parts[0], usual_crease_angle);
  reading.add_only_mesh(std::move(parts), origin.origin());
}

}  // namespace octaray
