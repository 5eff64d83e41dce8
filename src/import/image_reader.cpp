#include "import/image_reader.h"

#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>
#include <fmt/format.h>

#include <algorithm>

#include "image/texel_values.h"
#include "import/exr_layouts.h"
#include "import/image_layers.h"
#include "import/stated_encoding.h"
#include "octaray/render.h"

namespace octaray {
namespace {

using Depth = TexelFormat::Depth;

/// Few enough to take no memory to speak of, and enough for an EXR's blocks to be unpacked in parallel.
constexpr int band_rows = 256;

[[noreturn]] void fail(const std::string& message) {
  throw Error(message.empty() ? "it is cut short or damaged" : message.substr(0, message.find('\n')));
}

void refuse_past_limits(int width, int height) {
  if (std::min(width, height) < 1 || std::max(width, height) > limits::image_side ||
      1LL * width * height > limits::image_pixels) {
    fail(fmt::format("it is {}x{}, and the limits are {} pixels and {} on a side", width, height,
                     limits::image_pixels, limits::image_side));
  }
}

/// Cameras store a picture as the sensor lay, with EXIF's number for how to turn it.
struct Orientation {
  bool transposes;
  bool mirrors_x;
  bool mirrors_y;

  explicit Orientation(int code)
      : transposes(code >= 5 && code <= 8),
        mirrors_x(code == 2 || code == 3 || code == 7 || code == 8),
        mirrors_y(code == 3 || code == 4 || code == 6 || code == 7) {}

  [[nodiscard]] Vec2<int> shown_size(const Rect& stored) const {
    return transposes ? Vec2{stored.height, stored.width} : Vec2{stored.width, stored.height};
  }
  /// The number in reading order, as it is shown, of a pixel of the stored window.
  [[nodiscard]] std::ptrdiff_t shown_place(const Rect& stored, int x, int y) const {
    const std::ptrdiff_t column = mirrors_x ? stored.right() - 1 - x : x - stored.x;
    const std::ptrdiff_t row = mirrors_y ? stored.bottom() - 1 - y : y - stored.y;
    return transposes ? column * stored.height + row : row * stored.width + column;
  }
};

/// A sun that overflowed a half-float file stays the brightest thing in it.
template <class Value>
Value usable(Value value) {
  const auto number = static_cast<float>(value);
  if (std::is_integral_v<Value> || std::isfinite(number)) return value;
  return static_cast<Value>(std::isnan(number) ? 0 : std::copysign(float{HALF_MAX}, number));
}

template <class Value>
void divide_by_alpha(Value* texel) {
  if (texel[3] == 0) return;
  const float gain = unit_value<Value> / static_cast<float>(texel[3]);
  for (Value& value : std::span(texel, 3))
    value = to_stored<Value>(min(static_cast<float>(value) * gain, unit_value<Value>));
}

class Reader {
 public:
  Reader(const ImageInputFile& file, const std::string& layer)
      : file_(file.path),
        memory_(file.bytes ? std::make_unique<OIIO::Filesystem::IOMemReader>(
                                 const_cast<char*>(file.bytes->data()), file.bytes->size())
                           : nullptr),
        input_(open()) {
    const bool is_exr = format() == "openexr";
    if (!is_exr && !layer.empty()) fail("only an EXR has layers");
    // OpenImageIO 2.4 gives a GIF's alpha a number past the last channel.
    layer_ = is_exr ? layer_by_name(parts(), layer)
                    : layer_by_order(input_->spec().nchannels, input_->spec().alpha_channel >= 3);
    spec_ = input_->spec(layer_.part);
    if (spec_.depth != 1 || spec_.deep) fail("it is a volume or has deep pixels, and must be flat");
    // Other formats' offsets place a picture on a page, and viewers ignore them. For a cube map,
    // OpenImageIO reports one face as the display window.
    window_ = is_exr && !is_cube_map() ? Rect{spec_.full_x, spec_.full_y, spec_.full_width, spec_.full_height}
                                       : data_window();
    refuse_past_limits(spec_.width, spec_.height);
    refuse_past_limits(window_.width, window_.height);
    orientation_ = Orientation(spec_.get_int_attribute("Orientation", 1));
  }

  [[nodiscard]] ImageHeader header() const {
    using Layout = ImageHeader::Layout;
    const Layout of_cube_map = format() == "openexr" ? Layout::exr_cube_map : Layout::other_cube_map;
    return {orientation_.shown_size(window_), is_cube_map() ? of_cube_map : Layout::flat};
  }

  std::shared_ptr<const Mipmap> read() {
    auto image = std::make_shared<Mipmap>(
        header().size, TexelFormat::holding(depth(), !layer_.is_grey(), layer_.has_alpha()));
    image->has_alpha = layer_.has_alpha();
    if (layer_.is_color) image->encoding = memory_ ? ColorEncoding::srgb() : stated_encoding(spec_, file_);
    if (layer_.is_grey()) image->encoding.to_rec709.reset();
    image->is_premultiplied = is_premultiplied() && !image->format().is_whole();
    with_value_type(depth(), [&]<class Value>(Value) { read_bands<Value>(*image); });
    return image;
  }

 private:
  [[nodiscard]] std::unique_ptr<OIIO::ImageInput> open() const {
    if (auto input = open_luminance_chroma(file_)) return input;
    OIIO::ImageSpec request;
    request.attribute("oiio:UnassociatedAlpha", 1);
    if (memory_) {
      auto input = OIIO::ImageInput::create(file_.extension().string().substr(1));
      if (!input || !input->set_ioproxy(memory_.get())) fail("its format cannot lie inside another file");
      if (OIIO::ImageSpec spec; !input->open(file_.string(), spec, request)) fail(input->geterror());
      return input;
    }
    auto input = OIIO::ImageInput::open(file_.string(), &request);
    if (!input) fail(OIIO::geterror());
    return input;
  }

  [[nodiscard]] std::string_view format() const { return input_->format_name(); }
  [[nodiscard]] bool is_cube_map() const {
    return spec_.get_string_attribute("textureformat") == "CubeFace Environment";
  }
  [[nodiscard]] Rect data_window() const { return {spec_.x, spec_.y, spec_.width, spec_.height}; }

  std::vector<ImagePart> parts() {
    std::vector<ImagePart> found;
    while (input_->seek_subimage(static_cast<int>(found.size()), 0))
      found.push_back({input_->spec().get_string_attribute("name"), input_->spec().channelnames});
    input_->geterror();
    if (found.size() == 1) found.front().name.clear();
    return found;
  }

  [[nodiscard]] Depth depth() const {
    const auto all_are = [&](OIIO::TypeDesc type) {
      return std::ranges::all_of(layer_.channels, [&](int channel) {
        return channel == ImageLayer::absent || spec_.channelformat(channel) == type;
      });
    };
    if (all_are(OIIO::TypeUInt8)) return Depth::uint8;
    if (all_are(OIIO::TypeUInt16)) return Depth::uint16;
    return all_are(OIIO::TypeHalf) ? Depth::half : Depth::single;
  }

  /// Several formats that are always straight do not say so, and before version 3 OpenImageIO premultiplies
  /// a WebP whatever it is asked.
  [[nodiscard]] bool is_premultiplied() const {
    constexpr int premultiplied_targa = 4;
    if (spec_.get_int_attribute("targa:alpha_type") == premultiplied_targa) return layer_.has_alpha();
    const bool can_be =
        format() == "openexr" || format() == "tiff" || format() == "webp" || format() == "rla";
    return layer_.has_alpha() && can_be && spec_.get_int_attribute("oiio:UnassociatedAlpha") == 0;
  }

  template <class Value>
  void read_bands(Mipmap& image) {
    int first = spec_.nchannels;
    for (const int channel : layer_.channels)
      first = channel == ImageLayer::absent ? first : std::min(first, channel);
    const int end = std::ranges::max(layer_.channels) + 1;
    const int rows = spec_.tile_height > 0 ? spec_.tile_height : band_rows;
    const Rect data = data_window();
    std::vector<Value> values(std::size_t{1} * data.width * std::min(rows, data.height) * (end - first));
    const OIIO::TypeDesc type = std::array{OIIO::TypeUInt8, OIIO::TypeUInt16, OIIO::TypeHalf,
                                           OIIO::TypeFloat}[static_cast<std::size_t>(depth())];
    for (int top = data.y; top < data.bottom(); top += rows) {
      const Rect band = data.overlap({data.x, top, data.width, rows});
      const bool was_read = spec_.tile_height > 0
                                ? input_->read_tiles(layer_.part, 0, band.x, band.right(), top, band.bottom(),
                                                     spec_.z, spec_.z + 1, first, end, type, values.data())
                                : input_->read_scanlines(layer_.part, 0, top, band.bottom(), spec_.z, first,
                                                         end, type, values.data());
      // Several readers make up what a file lacks, report success, and only leave a message.
      if (!was_read || input_->has_error()) fail("it is cut short or damaged: " + input_->geterror());
      place(values, band, first, end - first, image);
    }
  }

  /// `values` has `stride` channels for each pixel of the band, from channel `first` on.
  template <class Value>
  void place(const std::vector<Value>& values, const Rect& band, int first, int stride, Mipmap& image) const {
    const Rect shown = band.overlap(window_);
    const std::ptrdiff_t channels = image.format().channels;
    const bool divides = std::is_integral_v<Value> && is_premultiplied();
    if (shown.width < 1 || shown.height < 1) return;
    const std::ptrdiff_t to_next =
        (orientation_.shown_place(window_, 1, 0) - orientation_.shown_place(window_, 0, 0)) * channels;
    for_each_row(shown.height, [&, sources = layer_.channels](int row) {
      const int y = shown.y + row;
      const Value* const in =
          &values[(std::size_t{1} * (y - band.y) * band.width + (shown.x - band.x)) * stride];
      Value* const out = image.values<Value>() + orientation_.shown_place(window_, shown.x, y) * channels;
      // A channel at a time, so that the inner loop chooses nothing.
      for (std::ptrdiff_t i = 0; i < channels; ++i) {
        const int channel = sources[static_cast<std::size_t>(i)];
        const auto otherwise = static_cast<Value>(i == 3 ? unit_value<Value> : 0);
        for (std::ptrdiff_t x = 0, end = shown.width, in_step = stride, out_step = to_next; x < end; ++x)
          out[x * out_step + i] =
              channel == ImageLayer::absent ? otherwise : usable(in[x * in_step + channel - first]);
      }
      for (std::ptrdiff_t x = 0; x < shown.width && divides; ++x) divide_by_alpha(out + x * to_next);
    });
  }

  std::filesystem::path file_;
  std::unique_ptr<OIIO::Filesystem::IOMemReader> memory_;
  std::unique_ptr<OIIO::ImageInput> input_;
  ImageLayer layer_;
  OIIO::ImageSpec spec_;
  Rect window_;
  Orientation orientation_{1};
};

}  // namespace

ImageHeader read_image_header(const ImageInputFile& file, const std::string& layer) {
  return Reader(file, layer).header();
}

std::shared_ptr<const Mipmap> read_image(const ImageInputFile& file, const std::string& layer) {
  return Reader(file, layer).read();
}

}  // namespace octaray
