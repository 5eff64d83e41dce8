#pragma once

#include <functional>
#include <vector>

#include "glsl/graph.h"

namespace octaray::glsl {

/// All control flow is blocks that can be left early, and loops that only such an exit ends.
struct Statement {
  enum class Kind : std::uint8_t {
    nothing,
    open_block,
    close_block,
    open_loop,
    close_loop,
    exit,
    load,
    store
  };

  Kind kind = Kind::nothing;
  std::uint32_t region = 0;  ///< For an exit or a close: the statement that opens the block or the loop.
  Id condition = 0;          ///< Of an exit, or of going round a loop again.
  Id address = 0;
  Id value = 0;  ///< What is loaded or stored.
  int line = 0;
};

/// Writes statements, and follows the node that each variable holds through them. Where paths meet with
/// different nodes, a variable gets a `result` or a `carried` node.
class Flow {
 public:
  explicit Flow(Graph& graph) : graph_(&graph) {}

  std::vector<Id> variables;

  [[nodiscard]] bool is_reachable() const { return is_reachable_; }
  [[nodiscard]] const std::vector<Statement>& statements() const { return statements_; }
  [[nodiscard]] std::size_t depth() const { return open_.size(); }
  /// How many variables have been copied so far.
  [[nodiscard]] std::size_t effort() const { return effort_; }

  /// Returns a handle for `exit`. Variables that are added inside must be gone again when it closes.
  std::size_t open_block();
  void exit(std::size_t block, Id condition);
  void exit(std::size_t block) { exit(block, graph_->flag(true)); }
  void close_block();

  void branch(Id condition, const std::function<void()>& yes, const std::function<void()>& no);
  /// Repeats `body`, which may change the variables in `changed`, until it exits a block.
  void loop(const std::vector<std::size_t>& changed, int line, const std::function<void()>& body);

  Id load(Id address);
  void store(Id address, Id value);

 private:
  struct OpenBlock {
    std::uint32_t start;
    std::size_t variable_count;
    std::vector<std::vector<Id>> arrivals{};  ///< The variables at each exit.
  };

  [[nodiscard]] std::uint32_t next() const { return static_cast<std::uint32_t>(statements_.size()); }
  Id merged(const OpenBlock& block, std::size_t variable);

  Graph* graph_;
  std::vector<Statement> statements_;
  std::vector<OpenBlock> open_;
  bool is_reachable_ = true;
  std::size_t effort_ = 0;
};

}  // namespace octaray::glsl
