#include <algorithm>
#include <bit>
#include <sstream>

#include "import/ply.h"
#include "support/files.h"
#include "support/scenes.h"
#include "text/plain_text.h"

namespace octaray::test {
namespace {

PlyPoints read_ply_bytes(const std::string& bytes, const object::PointColors& colors = {}) {
  std::istringstream stream(bytes);
  return read_ply(stream, bytes.size(), {colors});
}

/// A text file whose vertices have x, y, z and then these properties.
std::string text_ply(int count, const std::vector<std::string>& properties, const std::string& rest) {
  std::string header = fmt::format(
      "ply\nformat ascii 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float z\n",
      count);
  for (const std::string& property : properties) header += "property " + property + "\n";
  return header + rest;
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
    const auto [centers, radii, colors, remainders, scales, rotations, velocities] =
        read_ply_bytes(two_particles(format)).particles;
    EXPECT_EQ(centers, (std::vector<Point>{{1.5F, -2, -3}, {4, 5e-3F, 6}})) << format;
    EXPECT_EQ(radii, (std::vector{0.25F, 0.5F}));
    EXPECT_LT(length(colors.at(0) - Point{1, 0.215861F, 0}), 1e-6);
  }
}

TEST(Ply, RefusesAFileThatIsCutBeforeItsLastPointEnds) {
  for (const std::string format : ply_formats) {
    const std::string whole = two_particles(format);
    for (std::size_t size = 0; size < whole.size() - (format == "ascii" ? 10 : 13); ++size) {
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
  EXPECT_THAT(complaint_about("-1", ""), HasSubstr("'vertex' has no count"));
  EXPECT_THAT(complaint_about("1", "1 2 3 4\n1 2 3 4\n"), HasSubstr("more data than its header says"));
  EXPECT_THAT(complaint_about("2", "1 2 3 4\n1 2 3\n"), HasSubstr("vertex 2 of 2: too few values"));
  EXPECT_THAT(complaint_about("1", "1 2 3 -4\n"), HasSubstr("a radius cannot be -4"));
  EXPECT_THAT(complaint_about("1", "1,5 2 3 4\n"), HasSubstr("decimals take a point"));
}

TEST(Ply, NoticesAWrongCountOfVerticesBeforeFaces) {
  const std::string faces =
      "element face 1\nproperty list uchar int v\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n";
  EXPECT_THAT(error_from([&] { read_ply_bytes(text_ply(2, {}, faces)); }),
              HasSubstr("more data than its header"));
  EXPECT_THAT(error_from([&] { read_ply_bytes(text_ply(4, {}, faces)); }),
              HasSubstr("vertex 4 of 4: more values"));
}

TEST(Ply, WhatIsNotUsedNeverCausesARefusal) {
  for (const std::string& file :
       {replace_all(text_ply(1, {}, "end_header\n1 2 3\n"), "\n", "\r"),
        text_ply(1, {}, "Written by some exporter\nend_header\n1 2 3\n"),
        text_ply(1, {"int64 id", "float confidence"}, "end_header\n1 2 3 9007199254740993 n/a\n"),
        text_ply(1, {"string a", "list uchar float uv", "string b"},
                 "end_header\n1 2 3 \"x y\" 2 0 0 two words\n"),
        text_ply(1, {},
                 "element face 9\nproperty list uchar int v\nelement edge\nend_header\n1 2 3\n3 0 1 2 7\n"),
        "ply\nformat binary_big_endian 1.0\nelement vertex 1\nproperty uint64 id\nproperty uchar X\nproperty "
        "uchar Y\n"
        "property uchar Z\nelement face 1\nproperty list uchar quad v\nend_header\n12345678\1\2\3?" +
            std::string()}) {
    EXPECT_EQ(read_ply_bytes(file).particles.centers, (std::vector<Point>{{1, 2, 3}})) << file;
  }
}

TEST(Ply, SkipsAndCountsPointsThatAreNotNumbers) {
  const auto [particles, notices] = read_ply_bytes(
      text_ply(5, {"float radius"},
               "end_header\nnan nan nan 1\n1 2 3 4\n0 -1.#IND 0 1\n0 0 inf 1\n0 0 0 -nan(ind)\n"));
  EXPECT_EQ(particles.centers, (std::vector<Point>{{1, 2, 3}}));
  EXPECT_EQ(particles.radii, std::vector{4.0F});
  EXPECT_THAT(notices, testing::ElementsAre(HasSubstr("skipped 4 of 5 points")));
}

TEST(Ply, ReadsColoursUnderTheirUsualNamesAndSaysWhatItGuessed) {
  const auto read = [](const std::string& type, const Vec3<const char*>& names, const std::string& values,
                       const object::PointColors& stated = {}) {
    return read_ply_bytes(
        text_ply(1, {type + names.x, type + names.y, type + names.z}, "end_header\n0 0 0 " + values + "\n"),
        stated);
  };
  const auto expect_orange = [](const PlyPoints& points, bool is_a_guess) {
    EXPECT_LT(length(points.particles.colors.at(0) - Point{1, 0.215861F, 0}), 1e-5);
    EXPECT_EQ(points.notices.size(), is_a_guess ? 1 : 0);
    for (const std::string& notice : points.notices)
      EXPECT_THAT(notice, HasSubstr("'color_range' and 'color_space'"));
  };
  const Vec3 plain{"red", "green", "blue"};
  expect_orange(read("uchar ", {"r", "g", "b"}, "255 128 0"), false);
  expect_orange(read("uchar Diffuse_", plain, "255 128 0"), false);
  expect_orange(read("char ", plain, "-1 -128 0"), false);
  expect_orange(read("ushort ", plain, "65535 32896 0"), false);
  expect_orange(read("float ", {"Cd1", "Cd2", "Cd3"}, "1 0.215861 0"), false);
  expect_orange(read("float ", {"nx", "rgb", "ny"}, "0 2.34639694e-38 0"), false);
  expect_orange(read("float f_dc_", {"0", "1", "2"}, "1.7724539 0.0069508 -9"), false);
  expect_orange(read("float ", plain, "255 128 0"), true);
  expect_orange(read("ushort ", plain, "255 128 0"), true);
  expect_orange(read("float ", plain, "255 128 0", {.color_range = 255}), false);
  expect_orange(read("float ", plain, "1 0.501961 0", {ColorSpace::srgb}), false);
  EXPECT_EQ(read("float ", plain, "1 0.501961 0").notices.size(), 1);
  EXPECT_EQ(read("float ", plain, "5 2 0").particles.colors.at(0), (Point{5, 2, 0}));
  EXPECT_EQ(read("float ", plain, "255 128 0", {.color_range = 1}).particles.colors.at(0),
            (Point{255, 128, 0}));
}

TEST(Ply, PointsAtTheCoordinatesOfASurveyLookAsTheyDoAtTheOrigin) {
  const Scratch folder;
  const auto picture_at = [&](const Vector& place, const std::string& type, bool has_camera) {
    std::string file = fmt::format(
        "ply\nformat ascii 1.0\nelement vertex 9\nproperty {0} x\nproperty {0} y\nproperty {0} "
        "z\nend_header\n",
        type);
    for (int i = -4; i <= 4; ++i) file += fmt::format("{} {} {}\n", place.x, place.y + 0.05 * i, place.z);
    folder.write("points.ply", file);
    const std::string camera =
        fmt::format("\ncamera: {{position: {}, look_at: {}}}", text(place + Vector{0, 0, 1}), text(place));
    return render_to_memory(
        parse_scene("image: {size: [64, 64], samples: 1}\nintegrator: {type: normals}\n"
                    "objects: [{type: spheres, file: points.ply, radius: 0.02}]" +
                        (has_camera ? camera : ""),
                    folder / "s.yaml"));
  };
  for (const char* type : {"double", "float"}) {
    for (const bool has_camera : {true, false})
      EXPECT_EQ(share_differing(picture_at({5e5, 5.4e6, 100}, type, has_camera),
                                picture_at({}, type, has_camera), 0.01),
                0);
  }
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
    error_from([&] { particles = read_ply_bytes(damaged).particles; });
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
