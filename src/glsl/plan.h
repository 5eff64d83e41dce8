#pragma once

#include <vector>

#include "glsl/flow.h"

namespace octaray::glsl {

/// After the values of a frame come the addresses of the four channels' texels.
inline constexpr std::uint32_t words_per_address = 2;

/// A function with all its calls inlined.
struct Code {
  Graph graph{};
  std::vector<Statement> statements{};
  std::vector<Id> outputs{};
  std::uint32_t input_count = 0;
  std::uint32_t memory_size = 0;
};

/// Decides which nodes are computed, where, and whether lanes can differ in them. Throws `Refusal`.
class Plan {
 public:
  static constexpr std::uint32_t nowhere = ~0U;

  struct Use {
    std::uint32_t count = 0;
    std::uint32_t place = nowhere;  ///< The statement that it is computed before.
    bool varies = false;
    /// It leads to a rounding to whole numbers, as in a hash, which magnifies the least change.
    bool is_delicate = false;
    /// Where it is among the frame's values; for another table, in memory.
    std::uint32_t offset = 0;
  };

  struct Step {
    std::uint32_t inside = nowhere;  ///< The statement that opens the innermost block or loop around it.
    std::vector<Id> nodes{};         ///< To compute before it, in order.
    double cost_before = 0;          ///< Of all that comes earlier, with loops counted many times.

    // The rest is for a statement that opens a block or a loop.
    std::uint32_t close = 0;
    std::vector<std::uint32_t> exits{};
    std::vector<Id> merged{};  ///< Its `result` or `carried` nodes.
    bool diverges = false;     ///< Whether lanes can reach its end by different exits, or at different times.
    bool is_escaped = false;   ///< Whether an exit leaves it for a block farther out.
  };

  explicit Plan(const Code& code);

  [[nodiscard]] const Use& use(Id id) const { return uses_[id]; }
  /// There is one more than there are statements.
  [[nodiscard]] const Step& step(std::size_t statement) const { return steps_[statement]; }
  /// The nodes that change only with the frame, in order.
  [[nodiscard]] const std::vector<Id>& frame_nodes() const { return frame_nodes_; }
  [[nodiscard]] std::uint32_t frame_size() const { return frame_size_; }
  [[nodiscard]] std::uint32_t memory_size() const { return memory_size_; }
  /// Of the nodes that are computed in each call, each counted once.
  [[nodiscard]] std::size_t cost() const { return cost_; }

 private:
  void nest();
  void for_each_root(auto visit) const;
  void count_uses();
  void pin();
  void place();
  void lay_out();
  void need_at(Id id, std::uint32_t statement);
  void find_variation();
  [[nodiscard]] bool varies(Id id) const;
  [[nodiscard]] bool diverges(std::uint32_t block) const;
  void add_up_costs();

  const Code& code_;
  std::vector<Use> uses_;
  std::vector<Step> steps_;
  std::vector<Id> frame_nodes_;
  std::uint32_t frame_size_ = 0;
  std::uint32_t memory_size_;
  std::size_t cost_ = 0;
};

}  // namespace octaray::glsl
