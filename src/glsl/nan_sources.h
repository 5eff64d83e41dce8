#pragma once

#include <vector>

#include "glsl/graph.h"

namespace octaray::glsl {

/// Where each number could have become NaN. A GPU's `min` and `max` pass over NaN, which takes x86 three
/// instructions in place of one, and most of them can do without.
class NanSources {
 public:
  explicit NanSources(const Graph& graph);

  /// Whether `b` is NaN only where `a` is too.
  [[nodiscard]] bool covers(Id a, Id b) const;

 private:
  [[nodiscard]] bool is_source(const Node& node) const;
  [[nodiscard]] bool is_never_negative(const Node& node) const;
  [[nodiscard]] std::vector<Id> sources_of(Id id) const;

  const Graph& graph_;
  /// A node is NaN just where one of these is. They are in order.
  std::vector<std::vector<Id>> sources_;
  std::vector<bool> is_never_negative_;
};

}  // namespace octaray::glsl
