#include <algorithm>
#include <bit>
#include <sstream>

#include "scene/ply.h"
#include "support/files.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

object::Particles read_ply_bytes(const std::string& bytes) {
  std::istringstream stream(bytes);
  return read_ply(stream, bytes.size());
}

template <class T>
std::string binary(T value, bool big_endian) {
  auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(value);
  if (big_endian != (std::endian::native == std::endian::big)) std::reverse(bytes.begin(), bytes.end());
  return {bytes.begin(), bytes.end()};
}

/// Two particles amid the other things that writers put in a file.
std::string two_particles(const std::string& format) {
  std::string file =
      "ply\r\nformat " + format + " 1.0\r\n" +
      "comment made by a test\nobj_info none\nelement detail 1\nproperty list uchar int ids\nelement vertex "
      "2\n"
      "property double x\nproperty float32 y\nproperty short z\nproperty float nx\nproperty float pscale\n"
      "property uchar red\nproperty uchar green\nproperty uchar blue\nelement face 1\n"
      "property list uchar uint vertex_indices\nend_header\n";
  const auto row = [&](auto... values) {
    if (format == "ascii") {
      ((file += fmt::format("{} ", +values)), ...);
      file += "\r\n";
    } else {
      ((file += binary(values, format == "binary_big_endian")), ...);
    }
  };
  using Byte = std::uint8_t;
  row(Byte{2}, 7, 8);
  row(1.5, -2.0F, std::int16_t{-3}, 9.0F, 0.25F, Byte{255}, Byte{128}, Byte{0});
  row(4.0, 5e-3F, std::int16_t{6}, 9.0F, 0.5F, Byte{0}, Byte{0}, Byte{0});
  row(Byte{3}, 0U, 1U, 0U);
  return file;
}

constexpr std::array ply_formats{"ascii", "binary_little_endian", "binary_big_endian"};

TEST(Ply, ReadsEveryEncoding) {
  for (const char* format : ply_formats) {
    const auto [centers, radii, colors] = read_ply_bytes(two_particles(format));
    EXPECT_EQ(centers, (std::vector<Point>{{1.5F, -2, -3}, {4, 5e-3F, 6}})) << format;
    EXPECT_EQ(radii, (std::vector{0.25F, 0.5F}));
    EXPECT_LT(length(colors.at(0) - Point{1, 0.215861F, 0}), 1e-6);
  }
}

TEST(Ply, RefusesAFileThatIsCutAnywhere) {
  for (const std::string format : ply_formats) {
    const std::string whole = two_particles(format);
    for (std::size_t size = 0; size < whole.size() - (format == "ascii" ? 3 : 0); ++size) {
      EXPECT_NE(error_from([&] { read_ply_bytes(whole.substr(0, size)); }), "no error") << format << size;
    }
  }
}

TEST(Ply, NamesWhatIsWrong) {
  const auto complaint_about = [](const std::string& count, const std::string& body) {
    return error_from([&] {
      read_ply_bytes("ply\nformat ascii 1.0\nelement vertex " + count +
                     "\nproperty float x\nproperty float y\nproperty float z\n"
                     "property float radius\nend_header\n" +
                     body);
    });
  };
  EXPECT_THAT(complaint_about("150000000", "1 2 3 4\n"), HasSubstr("cannot hold 150000000 of 'vertex'"));
  EXPECT_THAT(complaint_about("-1", ""), HasSubstr("has the count '-1'"));
  EXPECT_THAT(complaint_about("1", "1 2 3 4\n1 2 3 4\n"), HasSubstr("more data than its header says"));
  EXPECT_THAT(complaint_about("2", "1 2 3 4\n1 2 3\n"), HasSubstr("vertex 2 of 2: too few values"));
  EXPECT_THAT(complaint_about("1", "1 2 3 -4\n"), HasSubstr("'radius' cannot be -4"));
  EXPECT_THAT(complaint_about("1", "1 nan 3 4\n"), HasSubstr("'y' cannot be nan"));
  EXPECT_THAT(complaint_about("1", "1,5 2 3 4\n"), HasSubstr("decimals take a point"));
}

TEST(Ply, GivesUsableParticlesOrAnErrorWhateverTheDamage) {
  Random random(4);
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string damaged = two_particles(ply_formats[trial % 3]);
    for (int hits = 1 + random.below(3); hits > 0; --hits) {
      const auto at = static_cast<std::size_t>(random.below(static_cast<int>(damaged.size())));
      damaged.replace(at, random.below(3), random.below(9),
                      static_cast<char>(random.below(2) == 0 ? random.below(256) : '0' + random.below(10)));
    }
    object::Particles particles;
    error_from([&] { particles = read_ply_bytes(damaged); });
    ASSERT_LE(particles.centers.capacity(), damaged.size());
    for (const Point& center : particles.centers) ASSERT_TRUE(std::isfinite(sum(center)));
    for (const float radius : particles.radii) ASSERT_GE(radius, 0);
  }
}

TEST(Ply, RendersWithItsColoursFromBesideTheScene) {
  const Scratch folder;
  folder.write("dust.ply", two_particles("ascii"));
  const std::string yaml = R"(
image: {size: [9, 9], samples: 1}
camera: {position: [3, -4, 0], look_at: [3, -4, -6]}
integrator: {type: flat}
objects: [{type: spheres, file: dust.ply, scale: 2}])";
  const Picture picture = render_to_memory(load_scene(folder.write("scene.yaml", yaml)));
  EXPECT_LT(length(color_at(picture, 4, 4) - Vector{1, 0.215861, 0}), 1e-5);
  EXPECT_EQ(color_at(picture, 4, 1), Vector{});
}

}  // namespace
}  // namespace octaray::test
