#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "glsl/operation.h"

namespace octaray::glsl {

using Id = std::uint32_t;

/// How often a value can change.
enum class Rate : std::uint8_t { never, per_frame, per_call };

struct Node {
  Op op = Op::constant;
  bool is_flag = false;
  std::uint32_t immediate = 0;  ///< A constant's bits, or the number of an input, a uniform or a channel.
  std::vector<Id> operands{};
  Rate rate = Rate::never;
  std::uint32_t earliest = 0;  ///< The first statement before which it can be computed.
};

/// A fault at a line of `WordLines`, or at 0 if it has no place.
struct Refusal {
  int line;
  std::string cause;
};

/// Operations on single numbers, each after its operands. Equal ones are made once, and constants are folded.
class Graph {
 public:
  [[nodiscard]] const Node& operator[](Id id) const { return nodes_[id]; }
  [[nodiscard]] Id size() const { return static_cast<Id>(nodes_.size()); }

  Id word(std::uint32_t bits) { return intern({.immediate = bits}); }
  Id number(float value);
  Id flag(bool value) { return intern({.is_flag = true, .immediate = value ? all_ones : 0}); }
  Id make(Op op, std::vector<Id> operands, std::uint32_t immediate = 0);
  Id opposite(Id condition) { return make(Op::bit_xor, {condition, flag(true)}); }
  /// The entry at a valid index.
  Id pick(Id index, const std::vector<Id>& entries);
  Id refuse(Refusal refusal, bool is_flag = false);

  /// A node that becomes known just before a statement. `identity` tells apart those that look alike.
  Id pin(Op op, std::vector<Id> operands, std::uint32_t identity, std::size_t statement);
  void close_cycle(Id carried, Id next) { nodes_[carried].operands.push_back(next); }

  [[nodiscard]] std::optional<std::uint32_t> constant(Id id) const;
  [[nodiscard]] std::optional<float> constant_number(Id id) const;
  [[nodiscard]] const Refusal& refusal(Id id) const { return refusals_[nodes_[id].immediate]; }
  /// The cost of all that has been made for each call so far.
  [[nodiscard]] std::size_t cost() const { return cost_; }

 private:
  Id intern(Node node);
  std::optional<Id> simpler(Op op, Id a, Id b);
  std::optional<Id> with_constant(Op op, Id a, float b);
  std::optional<Id> simpler_select(Id condition, Id yes, Id no);

  std::vector<Node> nodes_;
  std::map<std::tuple<Op, bool, std::uint32_t, std::vector<Id>>, Id> known_;
  std::vector<Refusal> refusals_;
  std::size_t cost_ = 0;
};

}  // namespace octaray::glsl
