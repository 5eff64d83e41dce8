#include "scene/writer.h"

#include "scene/value_writer.h"

namespace octaray {

std::string to_scene_text(const ImageSettings& image) {
  ValueWriter writer;
  writer.write(image);
  return "image: " + writer.text;
}

}  // namespace octaray
