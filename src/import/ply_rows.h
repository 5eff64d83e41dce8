#pragma once

#include <fmt/format.h>

#include <istream>
#include <memory>
#include <span>
#include <vector>

#include "import/ply_header.h"
#include "octaray/error.h"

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

  /// By column, the items of the wanted lists of the last row that was read.
  std::vector<std::vector<double>> lists;
};

/// The stream is at the first byte of data.
std::unique_ptr<Rows> rows_of(std::istream& stream, const Header& header);

/// `bytes` is the length of the whole file.
void refuse_impossible_count(const Element& element, Encoding encoding, std::uint64_t bytes);

/// Calls `read` for each row, and adds the row's number to any failure.
void for_each_row(const Element& element, auto read) {
  std::uint64_t number = 1;
  try {
    for (; number <= *element.count && !element.properties.empty(); ++number) read();
  } catch (const Error& error) {
    throw Error(fmt::format("{} {} of {}: {}", element.name, number, *element.count, error.what()));
  }
}

}  // namespace octaray::ply
