#pragma once

#include <set>
#include <string>

namespace octaray {

/// What the user may hear of the objects. Each line starts with its place in the scene.
struct Remarks {
  std::set<std::string> findings;  ///< For `check`.
  std::set<std::string> warnings;

  void join(const Remarks& other) {
    findings.insert_range(other.findings);
    warnings.insert_range(other.warnings);
  }
};

}  // namespace octaray
