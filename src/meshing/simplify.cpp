#include "meshing/simplify.h"

#include <algorithm>

#include "meshing/collapsible_mesh.h"

namespace octaray::meshing {
namespace {

/// Lengths are in cells. An error is a sum of squares, so no plane is farther than its root from the vertex.
constexpr double most_error = 0.004;
constexpr double most_error_across_crease = 0.01;
/// Planes that meet at less than about 10 degrees pull no vertex along them.
constexpr double damping = 0.01;
/// An edge bridges a crease if its ends' normals differ by more than this cosine, and each end is farther
/// than the second from the other's planes.
constexpr float smooth_cosine = 0.97F;
constexpr double least_bridged_height = 0.01;
constexpr double widest_cut_corner = 3;
constexpr double exact_error = 1e-4;
/// A face that cuts across a crease has to turn far. Until it has, the lift keeps its corners from sliding
/// away, which would cut deeper.
constexpr CollapsibleMesh::Leeway leeway_on_smooth{0.8F, 0.2F};
constexpr CollapsibleMesh::Leeway leeway_across_crease{-0.3F, 1};
/// A vertex that moves this far off its edge is checked against the field, and must be as near as the second.
constexpr double longest_unchecked_move = 0.4;
constexpr double most_checked_distance = 0.15;
/// Even at the tip of a needle it moves no farther than this.
constexpr double longest_move = 6;
/// An edge as short as this cuts off a node that the surface all but goes through.
constexpr double longest_speck = 0.15;

class Simplifier {
 public:
  Simplifier(Patch& patch, const Bounds<double>& box, double noise,
             const std::function<double(const Vector&)>& distance_at)
      : vertices_(patch.vertices),
        mesh_(patch, box),
        noise_(noise),
        distance_at_(distance_at),
        rounds_(vertices_.size()) {
    for (std::uint32_t number = 0; number < vertices_.size(); ++number) {
      if (vertices_[number].is_on_side_of(box)) {
        rounds_[number] = on_rim;
      } else if (std::exchange(vertices_[number].is_hemmed_in, false) || !vertices_[number].is_settled) {
        vertices_[number].is_settled = false;
        waiting_.push_back(number);
      }
    }
  }

  /// A vertex takes part in one collapse in each round, so that all grow evenly.
  void run() {
    for (std::vector<std::uint32_t> turn; !waiting_.empty(); turn.clear()) {
      turn.swap(waiting_);
      std::ranges::sort(turn);
      ++round_;
      for (const std::uint32_t number : turn) {
        if (mesh_.is_gone(number)) continue;
        rounds_[number] == round_ ? waiting_.push_back(number) : visit(number);
      }
    }
    mesh_.compact();
  }

 private:
  static constexpr std::uint32_t on_rim = 0xffffffffU;

  /// What a collapse does, from the most urgent.
  enum class Purpose {
    sharpen,       ///< Its edge cuts across a crease.
    reach_crease,  ///< It takes one end of such an edge to a vertex that is on the crease already.
    coarsen
  };
  struct Candidate {
    Purpose purpose;
    double squared_length;
    std::uint32_t vertex;
    auto operator<=>(const Candidate&) const = default;
  };

  static bool is_off_planes(const Vertex& own, const Vertex& other) {
    return other.error.at(own.position - other.position) >
           2 * other.error.value + square(least_bridged_height) * std::sqrt(other.crossings);
  }

  static bool bridges_crease(const Vertex& a, const Vertex& b) {
    const float along = dot(a.normal, b.normal);
    const bool are_alike = along > 0 && square(along) > square(smooth_cosine) * length_squared(a.normal) *
                                                            length_squared(b.normal);
    // Two on a round crease are off each other's planes too, but two that cut a corner are close or exact.
    const bool may_cut_corner = length_squared(a.position - b.position) < square(widest_cut_corner) ||
                                a.error.value + b.error.value < exact_error;
    return (a.is_on_crease || b.is_on_crease ? may_cut_corner : !are_alike) && is_off_planes(a, b) &&
           is_off_planes(b, a);
  }

  void visit(std::uint32_t number) {
    Vertex& own = vertices_[number];
    mesh_.gather(number, kept_);
    candidates_.clear();
    const Vertex* across = nullptr;
    for (const auto& spoke : kept_.spokes) {
      const Vertex& other = vertices_[spoke.vertex];
      if (rounds_[spoke.vertex] == on_rim) continue;
      const bool bridges = bridges_crease(own, other);
      if (bridges) across = &other;
      candidates_.push_back({bridges ? Purpose::sharpen : Purpose::coarsen,
                             length_squared(other.position - own.position), spoke.vertex});
    }
    for (Candidate& candidate : candidates_) {
      const Vertex& other = vertices_[candidate.vertex];
      if (across != nullptr && candidate.purpose == Purpose::coarsen && other.is_on_crease &&
          !bridges_crease(other, *across))
        candidate.purpose = Purpose::reach_crease;
    }
    const auto is_busy = [&](const Candidate& candidate) {
      return candidate.purpose == Purpose::coarsen && rounds_[candidate.vertex] == round_;
    };
    const bool has_busy_neighbour = std::erase_if(candidates_, is_busy) > 0;
    std::ranges::sort(candidates_);
    for (const Candidate& candidate : candidates_) {
      if (join(candidate)) return wake_around();
    }
    if (across != nullptr && flip_onto_crease()) return wake_around();
    for (const Candidate& candidate : candidates_) {
      if (candidate.purpose == Purpose::sharpen && slide_onto_crease(vertices_[candidate.vertex]))
        return wake_around();
    }
    own.is_settled = !has_busy_neighbour;
    if (has_busy_neighbour) waiting_.push_back(number);
  }

  /// Where no collapse is possible, the other diagonal may run along the crease.
  bool flip_onto_crease() {
    const Vertex& own = vertices_[kept_.middle];
    return std::ranges::any_of(kept_.spokes, [&](const auto& spoke) {
      const std::uint32_t first = kept_.before(spoke).vertex;
      if (rounds_[spoke.last] == on_rim || !bridges_crease(own, vertices_[spoke.vertex])) return false;
      const std::array middles{mix(own.position, vertices_[spoke.vertex].position, 0.5),
                               mix(vertices_[first].position, vertices_[spoke.last].position, 0.5)};
      // Each flip at least halves the distance, so none is ever undone.
      if (bridges_crease(vertices_[first], vertices_[spoke.last]) ||
          !(2 * distance_at_(middles[1]) + least_bridged_height < distance_at_(middles[0])))
        return false;
      mesh_.gather(spoke.last, lost_);
      return mesh_.flip(kept_, spoke, lost_);
    });
  }

  /// The last resort: the vertex goes along its own planes to those of the one across the crease.
  bool slide_onto_crease(const Vertex& across) {
    Vertex& own = vertices_[kept_.middle];
    const QuadricError both = own.error + across.error.about(own.position - across.position);
    const Vector offset = both.minimum(damping);
    if (!(both.at(offset) < most_error) || length(offset) > longest_move ||
        !(distance_at_(own.position + offset) < std::sqrt(most_error)) ||
        !mesh_.move(kept_, own.position + offset, {leeway_across_crease.least_cosine, longest_move}))
      return false;
    own = {own.position, both.about(offset), own.normal + across.normal, own.crossings + across.crossings};
    own.is_on_crease = true;
    lost_.spokes.clear();
    return true;
  }

  void wake_around() {
    rounds_[kept_.middle] = round_;
    waiting_.push_back(kept_.middle);
    // What failed for its neighbours' errors would fail again. Only a face may have been in their way.
    for (const auto* star : {&kept_, &lost_}) {
      for (const auto& spoke : star->spokes) {
        if (rounds_[spoke.vertex] != on_rim && std::exchange(vertices_[spoke.vertex].is_settled, false))
          waiting_.push_back(spoke.vertex);
      }
    }
  }

  bool collapse(const Candidate& candidate, const Vector& offset) {
    const Vector from = vertices_[kept_.middle].position;
    const Vector span = vertices_[candidate.vertex].position - from;
    const double move = length(offset - span * clamp(dot(offset, span) / length_squared(span), 0.0, 1.0));
    if (move > longest_move ||
        (move > longest_unchecked_move && !(distance_at_(from + offset) < most_checked_distance)))
      return false;
    CollapsibleMesh::Leeway leeway =
        candidate.purpose == Purpose::coarsen ? leeway_on_smooth : leeway_across_crease;
    if (candidate.purpose != Purpose::coarsen) leeway.most_lift += static_cast<float>(move);
    return mesh_.collapse(kept_, lost_, from + offset, leeway);
  }

  bool join(const Candidate& candidate) {
    Vertex& own = vertices_[kept_.middle];
    const Vertex& other = vertices_[candidate.vertex];
    const float crossings = own.crossings + other.crossings;
    const double allowed = (candidate.purpose == Purpose::coarsen ? most_error : most_error_across_crease) +
                           crossings * square(noise_);
    if (own.error.value + other.error.value > allowed + most_error) return false;

    const Vector from = own.position;
    const QuadricError both = own.error + other.error.about(from - other.position);
    const Vector span = other.position - from;
    const auto best_from = [&](double share) {
      return span * share + both.about(span * share).minimum(damping);
    };
    const auto try_at = [&](const Vector& offset) {
      const QuadricError error = both.about(offset);
      if (!(error.value <= allowed) || !collapse(candidate, offset)) return false;
      own = {.position = from + offset,
             .error = error,
             .normal = own.normal + other.normal,
             .crossings = crossings,
             .is_on_crease = own.is_on_crease || other.is_on_crease || candidate.purpose == Purpose::sharpen};
      return true;
    };
    const Vector best = best_from(other.crossings / crossings);
    if (!(both.at(best) <= allowed)) return false;
    own.is_hemmed_in = own.is_hemmed_in || !mesh_.has_room_at(from + best);
    mesh_.gather(candidate.vertex, lost_);
    if (!CollapsibleMesh::can_join(kept_, lost_)) return false;
    if (try_at(best)) return true;
    // On a flat part, any place is as good. The middle is best for the faces, but an end may be all that they
    // allow.
    const auto try_from = [&](double share) {
      const Vector offset =
          candidate.squared_length < square(longest_speck) ? span * share : best_from(share);
      return length_squared(offset - best) > square(least_bridged_height) && try_at(offset);
    };
    return try_from(0) || try_from(1);
  }

  std::vector<Vertex>& vertices_;
  CollapsibleMesh mesh_;
  double noise_;
  const std::function<double(const Vector&)>& distance_at_;
  std::vector<std::uint32_t> rounds_;  ///< In which each vertex last moved.
  std::uint32_t round_ = 0;
  std::vector<std::uint32_t> waiting_;
  std::vector<Candidate> candidates_;
  CollapsibleMesh::Star kept_;
  CollapsibleMesh::Star lost_;
};

}  // namespace

void simplify(Patch& patch, const Bounds<double>& box, double noise,
              const std::function<double(const Vector&)>& distance_at) {
  Simplifier(patch, box, noise, distance_at).run();
}

}  // namespace octaray::meshing
