#include "film/denoiser.h"

#include <OpenImageDenoise/oidn.hpp>
#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "film/film_layout.h"
#include "film/tile_grid.h"
#include "parallel/bands.h"

namespace octaray {
namespace {

/// All are multiples of every tile size, and of the 16 pixels at which the network's layers line up.
constexpr int strip_rows = 1024;
constexpr int halo_rows = 128;
/// The network works best on a picture that is exposed to this middle grey.
constexpr double middle_grey = 0.18;
/// Exposure is metered over squares of this side, in which noise averages out, and those that are this many
/// times darker than the mean are left out.
constexpr int metered_side = 16;
constexpr double darkest_metered = 1e-3;
/// Strips share an exposure, so that they meet with no seam, until it is off by this factor.
constexpr double most_misexposure = 16;
/// Cleaned alpha stays within the range that was rendered this near, so what is solid or empty stays exact.
constexpr int alpha_reach = 3;

class Denoiser final : public TileSink {
 public:
  Denoiser(int threads, const std::atomic<bool>* cancel, TileSink& next)
      : cancel_(cancel), next_(next), device_(oidn::newDevice(oidn::DeviceType::CPU)) {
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
      if (bottom == frame_.window.bottom()) return finish_strip(bottom);
      if (bottom - done_until_ >= strip_rows + halo_rows) finish_strip(bottom - halo_rows);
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

  [[nodiscard]] int held_rows() const { return static_cast<int>(held_.size() / values_in(1)); }
  [[nodiscard]] std::size_t held_pixel(int x, int row) const {
    return values_in(row) + static_cast<std::size_t>(x) * planes_;
  }

  /// By the geometric mean of the held rows.
  void expose() {
    std::vector<double> levels;
    for (int top = 0; top < held_rows(); top += metered_side) {
      for (int left = 0; left < frame_.window.width; left += metered_side) {
        const Rect area =
            Rect{left, top, metered_side, metered_side}.overlap({0, 0, frame_.window.width, held_rows()});
        double total = 0;
        for (int i = 0; i < area.width * area.height; ++i) {
          const float* pixel = &held_[held_pixel(left + i % area.width, top + i / area.width)];
          total += double{pixel[0]} + pixel[1] + pixel[2];
        }
        levels.push_back(total / (3 * area.width * area.height));
      }
    }
    const auto mean_of = [&](auto term) {
      return std::transform_reduce(levels.begin(), levels.end(), 0.0, std::plus(), term) /
             static_cast<double>(levels.size());
    };
    std::erase_if(levels, [least = darkest_metered * mean_of(std::identity())](double level) {
      return !(level > std::abs(least));
    });
    if (levels.empty()) return;
    const double wanted = middle_grey / std::exp(mean_of([](double level) { return std::log(level); }));
    if (!scale_ || std::max(wanted / *scale_, *scale_ / wanted) > most_misexposure) scale_ = wanted;
  }

  /// Each image is three planes of the held rows' layout, under the name that the library has for it.
  void filter(std::initializer_list<std::pair<const char*, float*>> images,
              std::optional<double> hdr_scale = {}) {
    oidn::FilterRef filter = device_.newFilter("RT");
    for (const auto& [name, first] : images) {
      filter.setImage(name, first, oidn::Format::Float3, static_cast<std::size_t>(frame_.window.width),
                      static_cast<std::size_t>(held_rows()), 0, planes_ * sizeof(float));
    }
    filter.set("quality", oidn::Quality::High);
    filter.set("cleanAux", images.size() > 2);
    filter.set("hdr", hdr_scale.has_value());
    if (hdr_scale) filter.set("inputScale", static_cast<float>(*hdr_scale));
    filter.setProgressMonitorFunction(
        [](void* self, double /*done*/) {
          const std::atomic<bool>* cancel = static_cast<Denoiser*>(self)->cancel_;
          return cancel == nullptr || !*cancel;
        },
        this);
    filter.commit();
    filter.execute();
    throw_any_error();
  }

  /// The library takes only colours, so alpha goes in as a grey.
  void clean_alpha(std::vector<float>& cleaned, float* albedo, float* normal) {
    constexpr std::size_t alpha = 3;
    bool is_even = true;
    std::vector<float> greys(held_.size());
    for (std::size_t pixel = 0; pixel < held_.size(); pixel += planes_) {
      std::fill_n(&greys[pixel], 3, held_[pixel + alpha]);
      is_even = is_even && held_[pixel + alpha] == held_[alpha];
    }
    if (is_even) return;
    filter({{"color", greys.data()}, {"albedo", albedo}, {"normal", normal}, {"output", greys.data()}});
    const Rect all{0, 0, frame_.window.width, held_rows()};
    for (int row = 0; row < all.height; ++row) {
      for (int x = 0; x < all.width; ++x) {
        const Rect near =
            Rect{x - alpha_reach, row - alpha_reach, 2 * alpha_reach + 1, 2 * alpha_reach + 1}.overlap(all);
        float least = 1;
        float most = 0;
        for (int i = 0; i < near.width * near.height; ++i) {
          const float rendered = held_[held_pixel(near.x + i % near.width, near.y + i / near.width) + alpha];
          least = std::min(least, rendered);
          most = std::max(most, rendered);
        }
        cleaned[held_pixel(x, row) + alpha] = std::clamp(greys[held_pixel(x, row) + 1], least, most);
      }
    }
  }

  /// Hands on the rows up to `end`. Those after it are only looked at.
  void finish_strip(int end) {
    std::vector<float> cleaned = held_;
    // The guides are cleaned first, which the network for final frames counts on.
    float* const albedo = &cleaned[frame_.channels.size()];
    float* const normal = albedo + 3;
    filter({{"albedo", albedo}, {"output", albedo}});
    filter({{"normal", normal}, {"output", normal}});
    expose();
    filter({{"color", held_.data()}, {"albedo", albedo}, {"normal", normal}, {"output", cleaned.data()}},
           scale_.value_or(1));
    clean_alpha(cleaned, albedo, normal);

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
  std::optional<double> scale_;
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

bool has_denoiser() { return true; }

std::unique_ptr<TileSink> new_denoiser(int threads, const std::atomic<bool>* cancel, TileSink& next) {
  return std::make_unique<Denoiser>(threads, cancel, next);
}

}  // namespace octaray
