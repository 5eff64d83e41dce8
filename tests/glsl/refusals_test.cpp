#include <thread>

#include "glsl/evaluate.h"
#include "support/files.h"

namespace octaray::test {
namespace {

using testing::AllOf;
using testing::StartsWith;

std::string refusal_of(const std::string& code) {
  return error_from([&] { evaluate(code, {{1, 2, 3}}, fewest_lanes); });
}

std::string repeated(const std::string& pattern, int times) {
  std::string all;
  for (int i = 1; i <= times; ++i) all += fmt::format(fmt::runtime(pattern), i, i - 1);
  return all;
}

TEST(GlslErrors, NameTheUsersOwnFileAndLine) {
  const Scratch folder;
  const std::string image = "void mainImage(out vec4 c, vec2 p) {\n  c = vec4(one());\n}\n";
  const auto message = [&](const std::string& common, const std::string& toy, const std::string& code) {
    folder.write("common.glsl", common);
    folder.write("toy.glsl", toy);
    const auto scene =
        folder.write("s.yaml", "shader:\n  common: common.glsl\n  file: toy.glsl\n  code: |\n" + code);
    return error_from([&] { check(load_scene(scene)); });
  };
  const std::string one = "/* a\r\n comment */\r\nfloat one() { return 1.; }";
  EXPECT_EQ(message(one, image, "    // fine\n"), "no error");
  EXPECT_THAT(message(one + "\nfloat x = nil;", image, "    //\n"), HasSubstr("common.glsl:4:11: 'nil'"));
  EXPECT_THAT(message("", image, "    //\n"), HasSubstr("toy.glsl:2:12: 'one'"));
  EXPECT_THAT(message(one, image, "    //\n    float x = nil;\n"), HasSubstr("s.yaml:6:15: 'nil'"));
}

TEST(GlslErrors, HaveTheColumnOfTheWordThatIsMarked) {
  for (std::string line :
       {"\tfloat a, b;   vec2 c = p.xy*2.;  return @nil+a;",
        "/* é */ float x = TAU * @nil * TAU + nil2; return x; // nil", "return length(p) + @BROKEN + 1.;",
        "return max(p.x, @lenght(p - vec3(1, 2, 3)));", "float x = 1. @return x;", "float @x = p; return x;",
        "return p.x @− 1.;", "return 1. + @dFdx(p.x);", "  @#error no"}) {
    const std::size_t mark = line.find('@');
    const auto letters =
        std::ranges::count_if(line.substr(0, mark), [](char byte) { return (byte & 0xc0) != 0x80; });
    EXPECT_THAT(
        refusal_of("#define TAU (2. * 3.14)\n#line 90\n#define BROKEN (p.x + nil)\nfloat f(vec3 p) {\n" +
                   line.erase(mark, 1) + "\n}"),
        StartsWith(fmt::format("toy.glsl:5:{}: ", letters + 1)))
        << line;
  }
  const auto complaint_about = [](const char* yaml) {
    return error_from([&] { check(parse_scene(yaml, "s.json")); });
  };
  EXPECT_THAT(complaint_about(R"({"shader": {"code": "float n;\n\tfloat x = nil;"}})"),
              StartsWith("s.json:1:44: "));
  EXPECT_THAT(complaint_about("shader:\n  code: >-\n    float n;\n    float x = nil;"),
              StartsWith("s.json:4:15: "));
}

TEST(GlslErrors, NameWhatIsNotSupported) {
  for (const auto& [body, cause] : {std::pair{"texture(iChannel0, p).x", "a cube map or a volume"},
                                    {"float(double(p.x) * 3.0lf)", "double precision"},
                                    {"float(bitCount(int(p.x)))", "bit field"},
                                    {"texture2D(iChannel0, p.xy).x", "calls it 'texture'"},
                                    {"p.x − 1.", "typographic minus"},
                                    {"dFdx(p.x)", "no neighbouring pixels"}}) {
    EXPECT_THAT(refusal_of(fmt::format("float f(vec3 p) {{\n return {}; }}", body)),
                AllOf(StartsWith("toy.glsl:2:"), HasSubstr(cause)));
  }
  EXPECT_THAT(refusal_of("float f(vec3 p) { return f(p); }"), HasSubstr("ecursion"));
  EXPECT_THAT(refusal_of("float sdf(vec3 p) { return p.x; }"), HasSubstr("name one of: sdf"));
  EXPECT_THAT(error_from([] { draw(shader_scene("vec2 mainSound(int s, float t) { return vec2(0); }")); }),
              HasSubstr("sound is not supported"));
  EXPECT_EQ(refusal_of("float f(vec3 p) { vec4 unused = texture(iChannel0, p.xy); return p.x; }"),
            "no error");
}

TEST(GlslErrors, RefuseWhatIsPastALimit) {
  EXPECT_THAT(refusal_of(std::string(2 << 20, ' ')), HasSubstr("at most 1024 KiB"));
  EXPECT_THAT(refusal_of("float f(vec3 p) { return p.x" + repeated("+{}.", 5000) + "; }"),
              HasSubstr("4000 operators"));
  EXPECT_THAT(refusal_of("float f(vec3 p) { float a[9999999]; return a[int(p.x)]; }"), HasSubstr("numbers"));
  EXPECT_THAT(refusal_of("float g0(float x) { return sin(x); }" +
                         repeated("float g{0}(float x) {{ return g{1}(g{1}(x)); }}", 40) +
                         "float f(vec3 p) { return g40(p.x); }"),
              HasSubstr("more than 100000 operations"));
  EXPECT_THAT(
      refusal_of("#define M0 p.x;\n" + repeated("#define M{0} M{1} M{1}\n", 40) + "float f(vec3 p) { M40 }"),
      HasSubstr("macro"));
  EXPECT_THAT(
      refusal_of("#define D(a) a a\nfloat f(vec3 p) {" + repeated("D(", 40) + ";" + repeated(")", 40) + "}"),
      HasSubstr("macro"));
}

TEST(GlslErrors, AnEndlessLoopEndsAtItsLine) {
  EXPECT_THAT(refusal_of("float f(vec3 p) {\n while (p.x > 0.) p.y++;\n return p.y; }"),
              AllOf(StartsWith("toy.glsl:2:2: "), HasSubstr("has not ended")));
}

TEST(GlslErrors, AnEndlessLoopCanBeCancelled) {
  const Scene scene = parse_scene(
      shader_scene("void mainImage(out vec4 c, vec2 p) { while (p.x > 0.) c.x = sin(sin(c.x + p.y)); }"));
  check(scene);
  std::atomic<bool> cancel = false;
  const std::jthread user([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    cancel = true;
  });
  EXPECT_THROW(render_to_memory(scene, {.cancel = &cancel}), Cancelled);
}

}  // namespace
}  // namespace octaray::test
