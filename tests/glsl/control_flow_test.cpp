#include <array>
#include <functional>

#include "glsl/evaluate.h"

namespace octaray::test {
namespace {

/// Random programs, each as GLSL and as a function that runs it on one lane.
class ProgramMaker {
 public:
  enum class Outcome { goes_on, breaks, continues, returns };
  struct State {
    std::array<std::uint32_t, 4> v;
    std::array<std::uint32_t, 40> table{};
  };
  template <class Result>
  struct Piece {
    std::string text;
    std::function<Result(State&)> run;
  };
  using Value = Piece<std::uint32_t>;
  using Statement = Piece<Outcome>;

  explicit ProgramMaker(unsigned seed) : random_(seed) {}

  std::string functions;

  /// Calls a new function that works on the caller's variables.
  Statement call(int depth) {
    const Statement body = block(depth, false);
    const std::string name = fmt::format("g{}", functions.size());
    functions += fmt::format("void {}(inout uvec4 v) {}\n", name, body.text);
    return {name + "(v);", [=](State& state) { return body.run(state), Outcome::goes_on; }};
  }

 private:
  Value value(int depth) {
    const auto n = static_cast<std::uint32_t>(random_.below(4));
    const int kind = random_.below(depth > 0 ? 6 : 2);
    if (kind == 0) return {fmt::format("{}u", n), [=](State&) { return n; }};
    if (kind == 1) return {fmt::format("v[{}]", n), [=](State& s) { return s.v[n]; }};
    const Value a = value(depth - 1);
    if (kind == 2) return {"table[" + a.text + " % 40u]", [=](State& s) { return s.table[a.run(s) % 40]; }};
    const Value b = value(depth - 1);
    if (kind == 3) {
      return {fmt::format("({} * 7u + {})", a.text, b.text),
              [=](State& s) { return a.run(s) * 7 + b.run(s); }};
    }
    if (kind == 4) {
      return {fmt::format("({} >> 1 ^ {})", a.text, b.text),
              [=](State& s) { return a.run(s) >> 1 ^ b.run(s); }};
    }
    const Piece<bool> test = condition(depth - 1);
    return {fmt::format("({} ? {} : {})", test.text, a.text, b.text),
            [=](State& s) { return test.run(s) ? a.run(s) : b.run(s); }};
  }

  Piece<bool> condition(int depth) {
    const Value a = value(depth);
    if (random_.below(4) > 0) return {a.text + " % 3u == 0u", [=](State& s) { return a.run(s) % 3 == 0; }};
    const Piece<bool> other = condition(depth);
    return {fmt::format("({} % 2u == 0u || {})", a.text, other.text),
            [=](State& s) { return a.run(s) % 2 == 0 || other.run(s); }};
  }

  Statement block(int depth, bool in_loop) {
    Statement all{"", [](State&) { return Outcome::goes_on; }};
    for (int left = random_.below(4); left >= 0; --left) {
      const Statement next = statement(depth, in_loop, left == 0);
      all = {all.text + next.text + "\n", [=](State& s) {
               const Outcome first = all.run(s);
               return first == Outcome::goes_on ? next.run(s) : first;
             }};
    }
    return {"{" + all.text + "}", all.run};
  }

  Statement assignment() {
    const Value a = value(2);
    const auto n = static_cast<std::size_t>(random_.below(5));
    if (n < 4) {
      return {fmt::format("v[{}] += {};", n, a.text),
              [=](State& s) { return s.v[n] += a.run(s), Outcome::goes_on; }};
    }
    const Value at = value(1);
    return {fmt::format("table[{} % 40u] = {};", at.text, a.text),
            [=](State& s) { return s.table[at.run(s) % 40] = a.run(s), Outcome::goes_on; }};
  }

  Statement loop(int depth) {
    const Value turns = value(1);
    const Statement body = block(depth, true);
    return {fmt::format("for (uint n = {} % 5u + 1u; n > 0u; v.w += n--) {}", turns.text, body.text),
            [=](State& s) {
              for (std::uint32_t n = turns.run(s) % 5 + 1; n > 0; s.v[3] += n--) {
                const Outcome outcome = body.run(s);
                if (outcome == Outcome::returns) return outcome;
                if (outcome == Outcome::breaks) break;
              }
              return Outcome::goes_on;
            }};
  }

  Statement choice(int depth, bool in_loop) {
    const Value selector = value(1);
    const std::array cases{block(depth, in_loop), block(depth, in_loop), block(depth, in_loop)};
    return {fmt::format("switch ({} % 4u) {{ case 0u: {} default: {} break; case 2u: {} }}", selector.text,
                        cases[0].text, cases[1].text, cases[2].text),
            [=](State& s) {
              const std::uint32_t chosen = selector.run(s) % 4;
              Outcome outcome = chosen == 0 ? cases[0].run(s) : Outcome::goes_on;
              if (outcome == Outcome::goes_on) outcome = cases[chosen == 2 ? 2 : 1].run(s);
              return outcome == Outcome::breaks ? Outcome::goes_on : outcome;
            }};
  }

  Statement statement(int depth, bool in_loop, bool is_last) {
    if (is_last && random_.below(3) == 0) {
      const int kind = in_loop ? 1 + random_.below(3) : 3;
      return {std::array{"", "break;", "continue;", "return;"}[kind], [=](State&) { return Outcome{kind}; }};
    }
    const int kind = depth > 0 ? random_.below(10) : 0;
    if (kind < 3) return assignment();
    if (kind < 5) return loop(depth - 1);
    if (kind == 5) return call(depth - 1);
    if (kind == 6) return choice(depth - 1, in_loop);
    const Piece<bool> test = condition(1);
    const Statement yes = block(depth - 1, in_loop);
    const Statement no =
        kind == 7 ? block(depth - 1, in_loop) : Statement{";", [](State&) { return Outcome::goes_on; }};
    return {fmt::format("if ({}) {} else {}", test.text, yes.text, no.text),
            [=](State& s) { return test.run(s) ? yes.run(s) : no.run(s); }};
  }

  Random random_;
};

ON_EACH_ISA(GlslControlFlow);

TEST_P(GlslControlFlow, EachLaneRunsARandomProgramAsIfAlone) {
  const int lanes = probe().lanes;
  constexpr int programs = 12;
  for (int seed = 0; seed < programs; ++seed) {
    ProgramMaker maker(static_cast<unsigned>(seed * 100 + lanes));
    const ProgramMaker::Statement first = maker.call(3);
    const ProgramMaker::Statement second = maker.call(2);
    // Two variables differ by lane, one by frame, and one is constant.
    const std::string code = fmt::format(
        "uint table[40];\n{}float f(vec3 p) {{ uvec4 v = uvec4(p.xy, iFrame + 5, 1); {} {}\n"
        "return float((v.x + 3u * v.y + 5u * v.z + 7u * v.w + table[1]) % 1000003u); }}",
        maker.functions, first.text, second.text);
    // Seven packets take the versions with four registers, two and one.
    std::vector<Point> points;
    std::vector<float> wanted;
    for (std::uint32_t i = 0; i < 7U * lanes; ++i) {
      ProgramMaker::State state{{i, i / 40, 5, 1}};
      points.push_back(cast<float>(Vec3{state.v[0], state.v[1], 0U}));
      first.run(state);
      second.run(state);
      const auto [x, y, z, w] = state.v;
      wanted.push_back(static_cast<float>((x + 3 * y + 5 * z + 7 * w + state.table[1]) % 1000003));
    }
    ASSERT_EQ(evaluate(code, points, lanes), wanted) << code;
  }
}

TEST_P(GlslControlFlow, StructsArraysAndOutParametersKeepTheirParts) {
  const std::string code = R"(
    struct Ball { vec2 place; bool is_lit; float sizes[2]; };
    Ball grown(Ball ball, int which, out float before) { before = ball.sizes[which]++; return ball; }
    float f(vec3 p) {
      Ball balls[3];
      int n = 0;
      do { balls[n] = Ball(vec2(n, 10 * n), n == 1, float[](2., 3.)); } while (++n < balls.length());
      float before;
      Ball ball = grown(balls[int(p.x)], int(p.y), before);
      return ball.place.y + (ball.is_lit ? 1000. : 0.) + 100. * ball.sizes[1] + before + balls[2].sizes[1];
    })";
  EXPECT_THAT(evaluate(code, {{0, 0, 0}, {1, 1, 0}, {2, 1, 0}}, probe().lanes),
              testing::ElementsAre(305, 1416, 426));
}

}  // namespace
}  // namespace octaray::test
