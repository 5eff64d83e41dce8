#include "meshing/collapsible_mesh.h"

#include <algorithm>

namespace octaray::meshing {
namespace {

/// All of these are in cells. The first is more than rounding to floats can take.
constexpr double clearance = 0.008;
constexpr double least_from_sides = 0.02;
constexpr float unfelt_lift = 5e-4F;
/// A change makes no face thinner than the first, unless one was nearly as thin, and never than the second.
constexpr float least_thickness = 0.1F;
constexpr float thinnest_of_all = 0.01F;
constexpr float thinning = 0.5F;
/// The normal of a thinner face says little, so it may turn further.
constexpr float least_telling_thickness = 0.2F;
constexpr float least_cosine_of_sliver = 0.1F;
constexpr float least_facing_cosine = 0.2F;
constexpr float least_true_cosine = 0.93F;
constexpr std::size_t most_spokes = 24;

struct FaceShape {
  explicit FaceShape(const Triangle<double>& own) {
    const Vec3<float> area = cast<float>(own.area_vector());
    const float size = length(area) + tiny;
    normal = area / size;
    thickness =
        2 * size /
        sqrt(static_cast<float>(max(length_squared(own.b - own.a),
                                    max(length_squared(own.c - own.b), length_squared(own.a - own.c)))));
  }

  Vec3<float> normal;
  float thickness;
};

/// Many small turns would add up to a terrace on a smooth slope.
bool turns_off_surface(const Vec3<float>& before, const Vec3<float>& after, const Vertex& corner) {
  const float along = dot(after, corner.normal);
  return !corner.is_on_crease && along < dot(before, corner.normal) &&
         along < least_true_cosine * length(corner.normal) && dot(before, after) < nearly_one;
}

Bounds<float> box_around(const Bounds<double>& bounds) { return cast<float>(bounds.grown(clearance)); }

}  // namespace

CollapsibleMesh::CollapsibleMesh(Patch& patch, const Bounds<double>& box)
    : patch_(patch),
      box_(box.grown(-least_from_sides)),
      first_corners_(patch.vertices.size(), none),
      next_corners_(3 * patch.faces.size()) {
  for (std::uint32_t corner = 0; corner < next_corners_.size(); ++corner)
    next_corners_[corner] = std::exchange(first_corners_[patch.faces[corner / 3][corner % 3]], corner);
  normals_.reserve(patch.faces.size());
  thicknesses_.reserve(patch.faces.size());
  Vec3<float> total{};
  for (std::uint32_t face = 0; face < patch.faces.size(); ++face) {
    const FaceShape shape(placed(face).triangle());
    total = total + normals_.emplace_back(shape.normal);
    thicknesses_.push_back(shape.thickness);
  }
  const Vec3<float> mean_normal = direction_of(total);
  if (std::ranges::all_of(normals_, [&](const Vec3<float>& normal) {
        return dot(normal, mean_normal) > least_facing_cosine;
      }))
    common_direction_ = mean_normal;
}

PlacedFace CollapsibleMesh::placed(std::uint32_t face) const {
  const Face& own = patch_.faces[face];
  return {
      own,
      {patch_.vertices[own[0]].position, patch_.vertices[own[1]].position, patch_.vertices[own[2]].position}};
}

void CollapsibleMesh::gather(std::uint32_t vertex, Star& star) {
  star.middle = vertex;
  star.spokes.clear();
  for (std::uint32_t* link = &first_corners_[vertex]; *link != none;) {
    const std::uint32_t face = *link / 3;
    if (thicknesses_[face] == 0) {
      *link = next_corners_[*link];
      continue;
    }
    star.spokes.push_back({face, patch_.faces[face][(*link + 1) % 3], patch_.faces[face][(*link + 2) % 3]});
    link = &next_corners_[*link];
  }
}

bool CollapsibleMesh::can_join(const Star& kept, const Star& lost) {
  const std::size_t spokes = kept.spokes.size() + lost.spokes.size() - 4;
  if (spokes < 3 || spokes > most_spokes) return false;
  int common = 0;
  for (const Star::Spoke& one : kept.spokes) {
    for (const Star::Spoke& other : lost.spokes) common += one.vertex == other.vertex ? 1 : 0;
  }
  return common == 2;
}

bool CollapsibleMesh::plan_faces(const Star& kept, const Star& lost, const Vector& position,
                                 const Leeway& leeway) {
  changed_.clear();
  replaced_.clear();
  is_within_planes_ = true;
  float thinnest_before = least_thickness;
  float thinnest = infinity;
  for (const auto& [star, other] : {std::pair{&kept, lost.middle}, {&lost, kept.middle}}) {
    const Vec3<float> shift = cast<float>(position - patch_.vertices[star->middle].position);
    for (const auto& [face, next, last] : star->spokes) {
      const float lift = abs(dot(shift, normals_[face]));
      if (lift > leeway.most_lift) return false;
      is_within_planes_ = is_within_planes_ && lift < unfelt_lift;
      replaced_.push_back(face);
      thinnest_before = min(thinnest_before, thicknesses_[face]);
      if (next == other || last == other) continue;
      const PlacedFace moved{{kept.middle, next, last},
                             {position, patch_.vertices[next].position, patch_.vertices[last].position}};
      const FaceShape shape(moved.triangle());
      const float least = thicknesses_[face] < least_telling_thickness
                              ? min(leeway.least_cosine, least_cosine_of_sliver)
                              : leeway.least_cosine;
      if (!(dot(shape.normal, normals_[face]) > least) ||
          (leeway.least_cosine > 0 && turns_off_surface(normals_[face], shape.normal, patch_.vertices[next])))
        return false;
      is_within_planes_ = is_within_planes_ && dot(shape.normal, normals_[face]) > 0;
      thinnest = min(thinnest, shape.thickness);
      changed_.push_back({face, moved, shape.normal, shape.thickness});
    }
  }
  return thinnest >= max(thinning * thinnest_before, min(thinnest_before, thinnest_of_all));
}

bool CollapsibleMesh::all_face(const Vec3<float>& direction, std::span<const std::uint32_t> faces) const {
  return std::ranges::all_of(
             changed_,
             [&](const Changed& own) { return dot(own.normal, direction) > least_facing_cosine; }) &&
         std::ranges::all_of(
             faces, [&](std::uint32_t face) { return dot(normals_[face], direction) > least_facing_cosine; });
}

/// If all the faces in a box face one way, a line that way meets only one of them, since it would have to
/// come in again between two. New faces that face that way too then take the old ones' place, and meet
/// nothing.
bool CollapsibleMesh::stays_clear() {
  if (common_direction_ && all_face(*common_direction_, {})) return true;
  common_direction_.reset();
  if (boxes_.empty()) {
    std::vector<Bounds<float>> all(patch_.faces.size());
    for (std::uint32_t face = 0; face < all.size(); ++face) {
      if (thicknesses_[face] > 0) all[face] = box_around(patch_.triangle_of(patch_.faces[face]).bounds());
    }
    boxes_ = FaceBoxes(std::move(all));
  }
  Bounds<float> region;
  for (const std::uint32_t face : replaced_) region.include(boxes_[face]);
  Vec3<float> total{};
  for (const Changed& own : changed_) {
    region.include(box_around(own.placed.triangle().bounds()));
    total = total + own.normal;
  }
  nearby_.clear();
  boxes_.for_each_in(region, [this](std::uint32_t face) { nearby_.push_back(face); });
  if (all_face(direction_of(total), nearby_)) return true;
  std::erase_if(nearby_, [this](std::uint32_t face) { return std::ranges::contains(replaced_, face); });
  for (std::size_t change = 0; change < changed_.size(); ++change) {
    if (touches_any(change)) return false;
  }
  return true;
}

/// Of the faces nearby, and the changed ones before it.
bool CollapsibleMesh::touches_any(std::size_t change) const {
  const Changed& own = changed_[change];
  const Bounds<float> box = box_around(own.placed.triangle().bounds());
  const auto touches_old = [&](std::uint32_t face) {
    return FaceBoxes::overlap(boxes_[face], box) && are_in_contact(own.placed, placed(face), clearance);
  };
  const auto touches_new = [&](const Changed& other) {
    return are_in_contact(own.placed, other.placed, clearance);
  };
  return std::ranges::any_of(nearby_, touches_old) ||
         std::ranges::any_of(std::span(changed_).first(change), touches_new);
}

void CollapsibleMesh::apply_changes() {
  for (const std::uint32_t face : replaced_) {
    thicknesses_[face] = 0;
    if (!boxes_.empty()) boxes_.set(face, {});
  }
  for (const auto& [face, moved, normal, thickness] : changed_) {
    normals_[face] = normal;
    thicknesses_[face] = thickness;
    if (!boxes_.empty()) boxes_.set(face, box_around(moved.triangle().bounds()));
  }
}

bool CollapsibleMesh::collapse(const Star& kept, const Star& lost, const Vector& position,
                               const Leeway& leeway) {
  if (!has_room_at(position) || !plan_faces(kept, lost, position, leeway) ||
      !(is_within_planes_ || stays_clear()))
    return false;
  patch_.vertices[kept.middle].position = position;
  std::uint32_t* end = &first_corners_[kept.middle];
  while (*end != none) end = &next_corners_[*end];
  if (lost.middle != kept.middle) *end = std::exchange(first_corners_[lost.middle], none);
  for (const Star::Spoke& spoke : lost.spokes)
    std::ranges::replace(patch_.faces[spoke.face], lost.middle, kept.middle);
  apply_changes();
  return true;
}

void CollapsibleMesh::unlink(std::uint32_t corner) {
  std::uint32_t* link = &first_corners_[patch_.faces[corner / 3][corner % 3]];
  while (*link != corner) link = &next_corners_[*link];
  *link = next_corners_[corner];
}

bool CollapsibleMesh::flip(const Star& star, const Star::Spoke& spoke, const Star& far) {
  const Star::Spoke& before = star.before(spoke);
  if (before.vertex == far.middle || std::ranges::contains(far.spokes, before.vertex, &Star::Spoke::vertex))
    return false;
  replaced_ = {spoke.face, before.face};
  changed_.clear();
  for (const Face& face :
       {Face{star.middle, before.vertex, far.middle}, Face{spoke.vertex, far.middle, before.vertex}}) {
    const Triangle<double> own = patch_.triangle_of(face);
    const FaceShape shape(own);
    if (shape.thickness < thinnest_of_all || dot(shape.normal, patch_.vertices[face[0]].normal) <= 0)
      return false;
    changed_.push_back(
        {replaced_[changed_.size()], {face, {own.a, own.b, own.c}}, shape.normal, shape.thickness});
  }
  if (!stays_clear()) return false;
  for (const Changed& own : changed_) {
    for (std::uint32_t i = 0; i < 3; ++i) {
      unlink(3 * own.face + i);
      patch_.faces[own.face][i] = own.placed.vertices[i];
      next_corners_[3 * own.face + i] =
          std::exchange(first_corners_[own.placed.vertices[i]], 3 * own.face + i);
    }
  }
  apply_changes();
  return true;
}

void CollapsibleMesh::compact() {
  Patch kept;
  std::vector<std::uint32_t> numbers(patch_.vertices.size(), none);
  kept.vertices.reserve(numbers.size() - std::ranges::count(first_corners_, none));
  kept.faces.reserve(thicknesses_.size() - std::ranges::count(thicknesses_, 0.0F));
  for (std::size_t face = 0; face < patch_.faces.size(); ++face) {
    if (thicknesses_[face] == 0) continue;
    for (std::uint32_t& vertex : kept.faces.emplace_back(patch_.faces[face])) {
      if (numbers[vertex] == none) {
        numbers[vertex] = static_cast<std::uint32_t>(kept.vertices.size());
        kept.vertices.push_back(patch_.vertices[vertex]);
      }
      vertex = numbers[vertex];
    }
  }
  patch_ = std::move(kept);
}

}  // namespace octaray::meshing
