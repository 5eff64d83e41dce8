#include <oneapi/tbb/parallel_for.h>

#include <condition_variable>
#include <thread>

#include "support/scenes.h"

namespace octaray::test {
namespace {

/// Copies each tile slowly, in a parallel loop of its own, and only once all earlier ones are done.
class OrderedSink final : public TileSink {
 public:
  Picture picture;

  void begin(const Frame& frame) override {
    picture.frame = frame;
    picture.values.resize(picture.offset(0, frame.size.y));
  }

  void write(const Tile& tile) override {
    tbb::parallel_for(tile.area.y, tile.area.bottom(), [&](int y) {
      std::this_thread::sleep_for(std::chrono::microseconds(200));
      tile.interleave({tile.area.x, y, tile.area.width, 1}, 4,
                      &picture.values[picture.offset(tile.area.x, y)], 0);
    });
    std::unique_lock lock(mutex_);
    const bool is_next = advanced_.wait_for(lock, std::chrono::seconds(60), [&] {
      return abandoned_ || Vec2{tile.area.x, tile.area.y} == next_;
    });
    if (!is_next) throw Error("an earlier tile never came");
    next_ = tile.area.right() < picture.frame.size.x ? Vec2{tile.area.right(), tile.area.y}
                                                     : Vec2{0, tile.area.bottom()};
    advanced_.notify_all();
  }

  void abandon() override {
    const std::scoped_lock lock(mutex_);
    abandoned_ = true;
    advanced_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable advanced_;
  Vec2<int> next_{};
  bool abandoned_ = false;
};

TEST(Sinks, MayRunParallelLoopsAndWaitForEarlierTiles) {
  // The second has its tiles' samples cut into slices.
  for (const char* image : {"{size: [256, 128], samples: 16}", "{size: [48, 32], samples: 256}"}) {
    const Scene scene = parse_scene(std::string("objects: [{type: sphere}, {type: plane}]\nimage: ") + image);
    OrderedSink sink;
    render(scene, sink, {.threads = 8});
    EXPECT_TRUE(sink.picture.values == render_to_memory(scene).values) << image;
  }
}

}  // namespace
}  // namespace octaray::test
