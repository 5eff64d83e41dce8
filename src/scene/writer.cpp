#include "scene/writer.h"

#include "scene/value_writer.h"

namespace octaray {

std::string to_scene_text(const ImageSettings& image) {
  ValueWriter writer;
  writer.write(image);
  return "image: " + writer.text;
}

Fingerprint fingerprint(const Scene& scene) {
  ValueWriter writer;
  writer.left_out = {"file",     "common", "dither", "exr_type", "compression",
                     "exposure", "view",   "ocio",   "bit_depth"};
  writer.write(scene);
  writer.files.push_back(scene.file);
  return {digest(writer.text), writer.files};
}

}  // namespace octaray
