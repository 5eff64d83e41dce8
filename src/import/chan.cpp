// Nuke's .chan files: on each line a frame, a position, three angles and perhaps a vertical field of view.

#include <fmt/format.h>

#include <string_view>
#include <utility>
#include <vector>

#include "import/camera_file.h"
#include "import/words.h"
#include "octaray/error.h"
#include "text/suggest.h"

namespace octaray {
namespace {

constexpr std::size_t columns_without_fov = 7;
constexpr std::size_t columns_with_fov = 8;

std::vector<double> numbers_before_comment(Words line) {
  std::vector<double> numbers;
  while (!line.empty() && !line.peek().starts_with('#')) {
    const std::string_view word = line.next();
    if (!(abs(numbers.emplace_back(parse_number(word))) <= any_number.highest))
      throw Error(in_quotes(word) + " is NaN, infinite or beyond 1e12");
  }
  return numbers;
}

Quaternion from_euler_angles(const Vector& degrees, RotationOrder order) {
  Quaternion all{{}, 1};
  for (const char letter : std::string_view(name_of(order))) {
    Vector turn{};
    component(turn, letter - 'x') = radians(component(degrees, letter - 'x'));
    all = Quaternion::of_turn(turn) * all;
  }
  return all;
}

}  // namespace

CameraTrack read_chan(std::string text, RotationOrder order) {
  TrackCurve position{TrackCurve::Blend::smooth};
  // Blended as rotations and not as angles, which may jump by a turn from one line to the next.
  TrackCurve heading{TrackCurve::Blend::smooth, /*is_rotation=*/true};
  TrackCurve fov{TrackCurve::Blend::smooth};
  std::size_t columns = 0;
  for_each_line(std::move(text), [&](Words line) {
    const std::vector<double> row = numbers_before_comment(line);
    if (row.empty()) return;
    if (columns == 0 && row.size() != columns_without_fov && row.size() != columns_with_fov)
      throw Error(fmt::format("expected 7 or 8 numbers (frame, position, angles and field of view), found {}",
                              row.size()));
    if (columns > 0 && row.size() != columns)
      throw Error(fmt::format("expected {} numbers, as on the lines before, found {}", columns, row.size()));
    columns = row.size();
    const double frame = row[0];
    if (!position.times.empty() && frame <= position.times.back())
      throw Error(fmt::format("frame {} cannot follow frame {}", frame, position.times.back()));
    position.add(frame, {{row[1], row[2], row[3]}});
    heading.add(frame, from_euler_angles({row[4], row[5], row[6]}, order));
    if (columns == columns_without_fov) return;
    if (row[7] <= 0 || row[7] >= 180)
      throw Error(fmt::format("the field of view must be between 0 and 180 degrees, but is {}", row[7]));
    fov.add(frame, {{row[7], 0, 0}});
  });
  if (columns == 0) throw Error("it has no frames");
  CameraTrack track;
  track.nodes.push_back({.translation = std::move(position), .rotation = std::move(heading)});
  if (columns == columns_with_fov) track.fov = std::move(fov);
  return track;
}

}  // namespace octaray
