// The calls that render a scene once.

#include "octaray/render.h"

#include "output/write_frame.h"
#include "scene/validate.h"
#include "session/inspect.h"
#include "session/memory_sink.h"

namespace octaray {

Remarks inspect(const Scene& scene) {
  validate(scene);
  return Renderer(scene).prepare({}).objects.remarks;
}

void check(const Scene& scene) { inspect(scene); }

RenderStats render(const Scene& scene, TileSink& sink, const RenderOptions& options) {
  validate(scene);
  return Renderer(scene).render(sink, options);
}

Picture render_to_memory(const Scene& scene, const RenderOptions& options) {
  Picture picture;
  MemorySink sink(picture);
  picture.stats = render(scene, sink, options);
  return picture;
}

RenderStats render_to_files(const Scene& scene, const std::vector<std::filesystem::path>& files,
                            const FileOptions& options) {
  validate(scene);
  Renderer renderer(scene);
  return write_frame(renderer, files, options);
}

}  // namespace octaray
