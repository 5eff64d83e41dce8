#include "support/files.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace octaray::test {

Scratch::Scratch() {
  std::string name = (std::filesystem::temp_directory_path() / "octaray-test-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  folder_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::filesystem::path Scratch::write(const std::string& name, const std::string& bytes) const {
  std::filesystem::create_directories((folder_ / name).parent_path());
  std::ofstream(folder_ / name, std::ios::binary) << bytes;
  return folder_ / name;
}

std::vector<std::string> Scratch::names() const {
  std::vector<std::string> found;
  for (const auto& entry : std::filesystem::directory_iterator(folder_))
    found.push_back(entry.path().filename());
  std::ranges::sort(found);
  return found;
}

std::string read_bytes(const std::filesystem::path& file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return bytes.str();
}

StoredImage::StoredImage(const std::filesystem::path& file) {
  OIIO::ImageSpec request;
  request.attribute("oiio:UnassociatedAlpha", 1);
  const auto input = OIIO::ImageInput::open(file.string(), &request);
  if (!input) throw std::runtime_error(OIIO::geterror());
  spec = input->spec();
  frame = {
      {spec.full_width, spec.full_height}, {spec.x, spec.y, spec.width, spec.height}, 0, spec.channelnames};
  values.resize(offset(spec.x, spec.y + spec.height));
  if (!input->read_image(0, 0, 0, spec.nchannels, OIIO::TypeFloat, values.data()))
    throw std::runtime_error(input->geterror());
}

StoredImage render_and_read(const std::string& yaml, const std::string& extension,
                            const std::vector<Override>& overrides, const RenderOptions& options) {
  const Scratch folder;
  render_to_files(parse_scene(yaml, "scene.yaml", overrides), {folder / ("picture" + extension)}, {options});
  return StoredImage(folder / ("picture" + extension));
}

void write_image(const std::filesystem::path& file, const OIIO::ImageSpec& spec,
                 const std::vector<float>& values) {
  const auto output = OIIO::ImageOutput::create(file.string());
  if (!output->open(file.string(), spec) || !output->write_image(OIIO::TypeFloat, values.data()) ||
      !output->close())
    throw std::runtime_error(output->geterror());
}

void write_image(const std::filesystem::path& file, int width, const std::vector<float>& rgb) {
  const int height = static_cast<int>(rgb.size()) / 3 / width;
  OIIO::ImageSpec spec(width, height, 3, file.extension() == ".exr" ? OIIO::TypeFloat : OIIO::TypeUInt8);
  // Otherwise the same pixels would give other bytes a second later.
  spec.attribute("DateTime", "2000:01:01 00:00:00");
  write_image(file, spec, rgb);
}

}  // namespace octaray::test
