#pragma once

#include "octaray/render.h"

namespace octaray {

class MemorySink final : public TileSink {
 public:
  explicit MemorySink(Picture& picture) : picture_(picture) {}

  void begin(const Frame& frame) override {
    picture_.frame = frame;
    picture_.values.resize(picture_.offset(frame.window.x, frame.window.bottom()));
  }

  void write(const Tile& tile) override {
    const Rect area = tile.area.overlap(picture_.frame.window);
    const Rect& window = picture_.frame.window;
    tile.interleave(area, static_cast<int>(picture_.frame.channels.size()),
                    &picture_.values[picture_.offset(area.x, area.y)],
                    picture_.offset(window.x, window.y + 1));
  }

 private:
  Picture& picture_;
};

}  // namespace octaray
