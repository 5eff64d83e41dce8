#pragma once

#include "support/scenes.h"

namespace octaray::test {

/// Random trees of shapes, as YAML.
class TreeMaker {
 public:
  /// Every third leaf is one of `extras`, if there are any.
  explicit TreeMaker(unsigned seed, std::vector<std::string> extras = {})
      : random_(seed), extras_(std::move(extras)) {}

  std::string of_everything(int depth, bool may_be_endless = true) {
    if (depth == 0 && !extras_.empty() && random_.below(3) == 0)
      return placed(pick(extras_), 0.9, random_.between(0.3, 0.8));
    if (depth == 0)
      return placed(pick({"sphere", "box, rounding: 0.1", "torus", "capsule", "ellipsoid", "box_frame",
                          "capped_torus", "link", "round_cone", "cylinder", "cone", "prism", "octahedron",
                          "pyramid", "menger, iterations: 2"}),
                    0.9, random_.between(0.3, 0.8));
    const auto operands = [&](int count, bool endless) {
      std::string list;
      for (int i = 0; i < count; ++i)
        list += of_everything(random_.below(4) == 0 ? 0 : depth - 1, endless) + ",";
      return ", of: [" + list + "]";
    };
    const int kind = random_.below(may_be_endless ? 12 : 10);
    if (kind < 4) return placed("union" + join() + operands(2 + random_.below(4), may_be_endless), 0.5, 1);
    if (kind < 6)
      return placed(pick({"difference", "difference", "intersection"}) + join() + operands(2, may_be_endless),
                    0.3, 1.2);
    if (kind < 7) return placed("morph, amount: 0.2" + operands(2, may_be_endless), 0.3, 1);
    if (kind < 10) {
      return placed(
          pick({"round", "shell", "displace", "elongate", "mirror, axes: xy", "twist, rate: 60", "bend",
                "polar_repeat, count: 3", "repeat, spacing: [1.5, 0, 1], count: [3, 1, 2]"}) +
              operands(1, false),
          0.5, 0.8);
    }
    if (kind < 11) return placed("repeat, spacing: [3, 0, 4]" + operands(1, false), 0.5, 0.7);
    return "{type: union" + join() + ", of: [{type: plane, point: [0, -1, 0]}, " + of_everything(depth - 1) +
           "]}";
  }

  /// The shapes and joins that cells store as chains.
  std::string of_slabs(int groups, int each, const std::string& outer_join) {
    std::string list;
    for (int group = 0; group < groups; ++group) {
      std::string members;
      for (int i = 0; i < each; ++i) members += slab(1.5, 0.15) + ",";
      list += "{type: union" + join(0.1) + ", of: [" + members + "]},";
    }
    return "{type: difference" + join(0.1) + ", of: [{type: union" + outer_join + ", of: [" + list + "]}, " +
           slab(1, 0.9) + "]}";
  }

 private:
  std::string pick(const std::vector<std::string>& choices) {
    return choices[random_.below(static_cast<int>(choices.size()))];
  }
  std::string join(double widest = 0.4) {
    const std::string kind = pick({"", "smooth", "smooth", "chamfer"});
    return kind.empty() ? kind : fmt::format(", {}: {}", kind, random_.between(0.02, widest));
  }
  std::string slab(double spread, double size) {
    return placed(pick({"sphere", "box, rounding: 0.1", "torus", "capsule", "cylinder", "link"}), spread,
                  size, false);
  }
  std::string placed(const std::string& form, double spread, double size, bool may_stretch = true) {
    const Vector scale = may_stretch && random_.below(6) == 0 ? Vector{size, 1.4 * size, -size} : splat(size);
    const Vector turn = random_.in_cube(180);
    return fmt::format("{{type: {}, scale: {}, rotate: {}, translate: {}}}", form, text(scale), text(turn),
                       text(random_.in_cube(spread)));
  }

  Random random_;
  std::vector<std::string> extras_;
};

}  // namespace octaray::test
