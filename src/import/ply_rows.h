#pragma once

#include <istream>
#include <memory>
#include <span>
#include <vector>

#include "import/ply_header.h"

/// The rows of a PLY file's elements. Failures are an `Error` that gives the cause alone.
namespace octaray::ply {

class Rows {
 public:
  virtual ~Rows() = default;
  /// Sets the value of each property that is wanted, and passes over the others whatever they hold.
  virtual void read(const Element& element, const std::vector<bool>& wanted, std::span<double> values) = 0;
  virtual void skip(const Element& element) = 0;
  /// After the last row of `element`, makes sure that there is no other. `next` is the first later element
  /// that has rows, or null.
  virtual void expect_end(const Element& element, const Element* next) = 0;
};

/// The stream is at the first byte of data.
std::unique_ptr<Rows> rows_of(std::istream& stream, const Header& header);

}  // namespace octaray::ply
