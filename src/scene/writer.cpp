#include "scene/writer.h"

#include "scene/value_writer.h"

namespace octaray {
namespace {

/// Writes each key of a struct on a line of its own.
struct LineWriter : KeyVisitor {
  std::vector<std::string> lines;

  void operator()(std::string_view name, const auto& value, const auto&... /*rest*/) {
    ValueWriter writer;
    writer.left_out.clear();
    writer(name, value);
    lines.push_back(writer.text.substr(0, writer.text.rfind(',')));
  }
  static void asset(const auto&... /*loaded from a key that is written*/) {}
};

}  // namespace

std::vector<std::string> yaml_lines(const Camera& camera) {
  const Camera usual;
  LineWriter defaults;
  Camera::declare(usual, defaults);
  LineWriter own;
  Camera::declare(camera, own);
  std::erase_if(own.lines, [&](const std::string& line) {
    return line.empty() || std::ranges::contains(defaults.lines, line);
  });
  return own.lines;
}

std::string to_scene_text(const ImageSettings& image) {
  ValueWriter writer;
  writer.write(image);
  return "image: " + writer.text;
}

}  // namespace octaray
