#include "film/denoiser.h"

#include <OpenImageDenoise/oidn.hpp>
#include <algorithm>
#include <cmath>

#include "film/film_layout.h"
#include "film/tile_grid.h"
#include "parallel/bands.h"

namespace octaray {
namespace {

/// All are multiples of every tile size, and of the 16 pixels at which the network's layers line up.
constexpr int strip_rows = 1024;
constexpr int halo_rows = 128;

class Denoiser final : public TileSink {
 public:
  Denoiser(double exposure, int threads, const std::atomic<bool>* cancel, TileSink& next)
      : brightness_(static_cast<float>(std::exp2(exposure))),
        cancel_(cancel),
        next_(next),
        device_(oidn::newDevice(oidn::DeviceType::CPU)) {
    device_.set("numThreads", threads);
    device_.set("setAffinity", false);
    device_.commit();
    throw_any_error();
  }

  void begin(const Frame& frame) override {
    frame_ = frame;
    planes_ = frame.channels.size() + FilmLayout::guide_planes;
    held_top_ = done_until_ = frame.window.y;
    bands_.emplace(frame.window, planes_ * sizeof(float), [this](int top, int bottom, const std::byte* rows) {
      const auto* first = reinterpret_cast<const float*>(rows);
      held_.insert(held_.end(), first, first + values_in(bottom - top));
      if (bottom == frame_.window.bottom()) return finish_strip(bottom, bottom);
      if (bottom - done_until_ >= strip_rows + halo_rows) finish_strip(bottom - halo_rows, bottom);
    });
    next_.begin(frame);
  }

  void write(const Tile& tile) override {
    const Rect area = tile.area.overlap(frame_.window);
    bands_->add(area, [&](std::byte* first_pixel, std::size_t row_bytes) {
      tile.interleave(area, static_cast<int>(planes_), reinterpret_cast<float*>(first_pixel),
                      row_bytes / sizeof(float));
    });
  }

  void abandon() override {
    bands_->abandon();
    next_.abandon();
  }

 private:
  [[nodiscard]] std::size_t values_in(int rows) const {
    return static_cast<std::size_t>(rows) * static_cast<std::size_t>(frame_.window.width) * planes_;
  }

  void throw_any_error() {
    const char* message = nullptr;
    const oidn::Error error = device_.getError(message);
    if (error == oidn::Error::Cancelled) throw Cancelled();
    if (error != oidn::Error::None) throw Error(std::string("the denoiser failed: ") + message);
  }

  /// Hands on the rows up to `end`. Those from there to `held_bottom` are only looked at.
  void finish_strip(int end, int held_bottom) {
    std::vector<float> cleaned = held_;
    oidn::FilterRef filter = device_.newFilter("RT");
    const auto set_image = [&](const char* name, std::vector<float>& values, std::size_t plane) {
      filter.setImage(name, values.data() + plane, oidn::Format::Float3,
                      static_cast<std::size_t>(frame_.window.width),
                      static_cast<std::size_t>(held_bottom - held_top_), 0, planes_ * sizeof(float));
    };
    set_image("color", held_, 0);
    set_image("albedo", held_, frame_.channels.size());
    set_image("normal", held_, frame_.channels.size() + 3);
    set_image("output", cleaned, 0);
    filter.set("hdr", true);
    // Left to itself it would expose each strip differently.
    filter.set("inputScale", brightness_);
    filter.setProgressMonitorFunction(
        [](void* self, double /*done*/) {
          const std::atomic<bool>* cancel = static_cast<Denoiser*>(self)->cancel_;
          return cancel == nullptr || !*cancel;
        },
        this);
    filter.commit();
    filter.execute();
    throw_any_error();

    hand_on(cleaned, {frame_.window.x, done_until_, frame_.window.width, end - done_until_});
    const int kept_top = std::max(held_top_, end - halo_rows);
    held_.erase(held_.begin(), held_.begin() + static_cast<std::ptrdiff_t>(values_in(kept_top - held_top_)));
    held_top_ = kept_top;
    done_until_ = end;
  }

  void hand_on(const std::vector<float>& values, const Rect& strip) {
    const TileGrid grid({frame_.size, strip, frame_.tile_size}, strip);
    const std::ptrdiff_t side = frame_.tile_size;
    std::vector<float> planar(frame_.channels.size() * static_cast<std::size_t>(side * side));
    for (std::size_t index = 0; index < grid.size(); ++index) {
      const Rect area = grid[index].overlap(strip);
      for (int y = 0; y < area.height; ++y) {
        const float* pixel =
            &values[values_in(area.y + y - held_top_) + static_cast<std::size_t>(area.x - strip.x) * planes_];
        for (int x = 0; x < area.width; ++x, pixel += planes_) {
          float* to = planar.data() + y * side + x;
          // Where nothing was seen, nothing may be smeared in.
          for (std::size_t plane = 0; plane < frame_.channels.size(); ++plane, to += side * side)
            *to = plane < 3 && pixel[3] == 0 ? 0 : pixel[plane];
        }
      }
      next_.write({area, planar.data(), side, side * side});
    }
  }

  std::size_t planes_ = 0;
  float brightness_;
  const std::atomic<bool>* cancel_;
  TileSink& next_;
  oidn::DeviceRef device_;
  Frame frame_;
  std::optional<Bands> bands_;
  std::vector<float> held_;
  int held_top_ = 0;
  int done_until_ = 0;
};

}  // namespace

std::unique_ptr<TileSink> new_denoiser(double exposure, int threads, const std::atomic<bool>* cancel,
                                       TileSink& next) {
  return std::make_unique<Denoiser>(exposure, threads, cancel, next);
}

}  // namespace octaray
