#include "output/image_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "math/digest.h"
#include "output/seal.h"
#include "text/plain_text.h"

namespace octaray {
namespace {

std::string format_of(const std::filesystem::path& path) {
  static const std::map<std::string, std::string> formats{{".exr", "openexr"}, {".png", "png"},
                                                          {".tif", "tiff"},    {".tiff", "tiff"},
                                                          {".jpg", "jpeg"},    {".jpeg", "jpeg"}};
  if (clip_format_of(path))
    throw Error(
        fmt::format("cannot write '{}': a clip is made from a sequence, not from one frame", path.string()));
  const auto found = formats.find(lower_case(path.extension().string()));
  if (found == formats.end())
    throw Error(
        fmt::format("cannot write '{}': the extension must be .exr, .png, .tif or .jpg, or for a clip .mp4, "
                    ".mov, .webm or .gif",
                    path.string()));
  return found->second;
}

bool is_exr(const std::filesystem::path& path) { return format_of(path) == "openexr"; }

std::unique_ptr<Encoding> encoding_for(const std::filesystem::path& path, const Recipe& recipe) {
  return is_exr(path)
             ? exr_encoding(recipe)
             : display_encoding(recipe.image, recipe.frame, format_of(path), clip_format_around(path));
}

std::uint64_t made_from(const Recipe& recipe, const Encoding& encoding) {
  return digest(encoding.config_id(), recipe.file_digest());
}

/// OpenImageIO loses write errors, and can hang after one. So it is told that every write worked, and the
/// file is asked instead.
class Proxy final : public OIIO::Filesystem::IOProxy {
 public:
  explicit Proxy(SafeFile& file) : IOProxy("", Write), file_(file) {}

  [[nodiscard]] const char* proxytype() const override { return "octaray"; }
  [[nodiscard]] std::size_t size() const override { return static_cast<std::size_t>(file_.size()); }

  std::size_t write(const void* bytes, std::size_t size) override {
    pwrite(bytes, size, m_pos);
    m_pos += static_cast<std::int64_t>(size);
    return size;
  }
  /// A TIFF is read back as it is written.
  std::size_t read(void* bytes, std::size_t size) override {
    const std::size_t got = file_.read(bytes, size, m_pos);
    m_pos += static_cast<std::int64_t>(got);
    return got;
  }
  std::size_t pwrite(const void* bytes, std::size_t size, std::int64_t offset) override {
    file_.write(bytes, size, offset);
    return size;
  }

 private:
  SafeFile& file_;
};

}  // namespace

ImageFile::ImageFile(const std::filesystem::path& path, const Recipe& recipe)
    : format_(format_of(path)),
      encoding_(encoding_for(path, recipe)),
      made_from_(made_from(recipe, *encoding_)),
      window_(encoding_->window()),
      file_(path),
      proxy_(std::make_unique<Proxy>(file_)),
      output_(OIIO::ImageOutput::create(format_, proxy_.get())),
      bands_(window_, encoding_->spec().pixel_bytes(true),
             [this](int top, int bottom, const std::byte* rows) { write_rows(top, bottom, rows); }) {
  if (!output_) file_.fail(OIIO::geterror());
  OIIO::ImageSpec spec = encoding_->spec();
  spec.attribute("ImageDescription", unsealed_description(made_from_));
  // With no date in it, the same render is the same file. OpenImageIO adds the present unless it is given a
  // date, and leaves out one of a type that it cannot store. Debian's build would print a remark on that.
  [[maybe_unused]] static const bool is_quiet = OIIO::attribute("debug", 0);
  const void* const no_date = nullptr;
  spec.attribute("DateTime", OIIO::TypePointer, static_cast<const void*>(&no_date));
  require(output_->open(path.string(), spec));
  header_bytes_ = proxy_->tell();
}

ImageFile::~ImageFile() {
  if (format_ != "png") return;
  // libpng prints a complaint if it is closed before it has written any pixels.
  const std::vector<std::byte> black(encoding_->spec().scanline_bytes(true));
  for (int y = rows_written_; y < window_.height && proxy_->tell() == header_bytes_; ++y) {
    if (!output_->write_scanline(y, 0, encoding_->spec().format, black.data())) break;
  }
}

void ImageFile::require_room_for_passes(const std::vector<std::filesystem::path>& paths,
                                        const Recipe& recipe) {
  if (!recipe.image.passes.empty() && std::ranges::none_of(paths, is_exr))
    throw Error("only an EXR can hold passes: add an output that ends in .exr");
}

bool ImageFile::is_complete(const std::filesystem::path& path, const Recipe& recipe) {
  return has_unbroken_seal(path, made_from(recipe, *encoding_for(path, recipe)));
}

void ImageFile::require(bool succeeded) {
  file_.check();
  if (!succeeded) file_.fail(output_->geterror());
}

void ImageFile::write_rows(int top, int bottom, const std::byte* rows) {
  const OIIO::ImageSpec& spec = encoding_->spec();
  // OpenImageIO 2.5 smears a PNG whose type is left to it.
  const OIIO::TypeDesc type = spec.channelformats.empty() ? spec.format : OIIO::TypeUnknown;
  require(output_->write_scanlines(top + spec.y - window_.y, bottom + spec.y - window_.y, 0, type, rows));
  rows_written_ += bottom - top;
}

void ImageFile::write(const Tile& tile) {
  const Rect area = tile.area.overlap(window_);
  if (area.width < 1 || area.height < 1) return;
  bands_.add(area, [&](std::byte* first_pixel, std::size_t row_bytes) {
    encoding_->encode(tile, area, first_pixel, row_bytes);
  });
}

void ImageFile::finish() {
  require(output_->close());
  seal(file_, made_from_);
  file_.sync();
}

}  // namespace octaray
