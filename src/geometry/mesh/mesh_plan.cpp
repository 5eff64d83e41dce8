#include "geometry/mesh/mesh_plan.h"

#include <fmt/format.h>

#include "geometry/anchor.h"
#include "geometry/mesh/part_group.h"
#include "geometry/mesh/triangle_samples.h"
#include "import/model/model_file.h"
#include "math/digest.h"
#include "octaray/error.h"

namespace octaray::mesh {
namespace {

/// The parts of one instance of a model that are in one layer.
struct Piece {
  struct Part {
    std::uint32_t surface;
    const PartGroup* solid;  ///< That it belongs to, if that matters and there is one.
  };

  std::shared_ptr<const Model> model;
  const PartGroup* group;
  std::vector<Part> parts;
  Transform to_scene;
  Transform object_to_scene;
};

struct Batch {
  std::vector<Piece> pieces;
  Spread spread;
  Digest digest;
};

class MeshPlan final : public GeometryPlan {
 public:
  MeshPlan(std::span<const PlacedObject> objects, const PlanContext& context, ToGeometry to_geometry)
      : context_(context), to_geometry_(to_geometry) {
    for (const PlacedObject& placed : objects) {
      const auto* form = std::get_if<object::Mesh>(&placed.object->form);
      if (form == nullptr) continue;
      model_ = form->model;
      for (const Model::Instance& instance : form->model->instances) add(placed, form->model, instance);
      if (surfaces.size() > limits::model_instances)
        throw SceneError(placed.object->location,
                         fmt::format("the scene places more than {} parts of meshes; use 'copies'",
                                     limits::model_instances));
    }
    for (Batch& batch : batches_) {
      batch.spread = Spread::of(batch.pieces.size(), [&](std::size_t i) {
        return transformed(batch.pieces[i].to_scene, batch.pieces[i].group->bounds());
      });
    }
  }

  [[nodiscard]] std::vector<Member> build(const Vantage& vantage) const override {
    std::vector<Member> members;
    for (const Layers layer : layers::each) {
      const Batch& batch = batches_[std::countr_zero(layer)];
      if (batch.pieces.empty()) continue;
      const Vector anchor = anchor_for(batch.spread, vantage.eye, vantage.precise_reach());
      const auto build_set = [&] { return to_geometry_(set_of(batch, anchor)); };
      members.push_back(
          {context_.cache.get<Geometry>(Digest(batch.digest).add(anchor).value(), build_set), anchor, layer});
    }
    return members;
  }

 private:
  using Parts = std::vector<const Triangles*>;

  const PartGroup& group_of(const Parts& parts) {
    return groups_.try_emplace(parts, model_, parts, context_).first->second;
  }

  [[nodiscard]] const std::string& material_of(const PlacedObject& placed, const Triangles& part) const {
    if (!placed.material.empty()) return placed.material;
    if (!part.material.empty() && !context_.scene.materials.contains(part.material))
      throw SceneError(placed.object->location,
                       fmt::format("the mesh wears '{}', which is not among the materials", part.material));
    return part.material;
  }

  /// A part may be a solid by itself, or together with the other open parts of its name, as glass is that is
  /// frosted in places.
  std::map<const Triangles*, const PartGroup*> find_solids(const Parts& parts) {
    std::map<const Triangles*, const PartGroup*> solids;
    std::map<std::string_view, Parts> open;
    for (const Triangles* part : parts) {
      const PartGroup& alone = group_of({part});
      if (alone.closure().is_solid) solids[part] = &alone;
      if (!alone.closure().is_solid) open[part->name].push_back(part);
    }
    for (const auto& [name, together] : open) {
      for (const Triangles* part : group_of(together).closure().is_solid ? together : Parts())
        solids[part] = &group_of(together);
    }
    return solids;
  }

  void add(const PlacedObject& placed, const std::shared_ptr<const Model>& model,
           const Model::Instance& instance) {
    std::map<Fill, Parts> by_fill;
    for (const Triangles& part : model->meshes[instance.mesh]) {
      if (!part.faces.empty()) by_fill[fill_of(context_.scene, material_of(placed, part))].push_back(&part);
    }
    for (const auto& [fill, parts] : by_fill) {
      Parts with_insides = parts;
      std::erase_if(with_insides, [&](const Triangles* part) {
        return fill == Fill::opaque && !glows(context_.scene, material_of(placed, *part));
      });
      auto solids = find_solids(with_insides);

      Batch& batch = batches_[std::countr_zero(placed.layer(fill))];
      Piece& piece = batch.pieces.emplace_back(
          Piece{model, &group_of(parts), {}, placed.to_scene * from_rows(instance.rows), placed.to_scene});
      batch.digest.add(piece.to_scene, placed.to_scene, parts.size(), fill);
      for (const Triangles* part : parts) {
        piece.parts.push_back({static_cast<std::uint32_t>(surfaces.size()), solids[part]});
        batch.digest.add(context_.digests.of(model, *part), digest(part->name), surfaces.size(),
                         solids[part] != nullptr);
        Surface& surface = surfaces.emplace_back(surface_of(placed, *part, piece, fill));
        const std::string& own_name = part->name.empty() ? instance.name : part->name;
        if (!own_name.empty() && model->instances.size() + model->meshes[instance.mesh].size() > 2)
          surface.name += "/" + own_name;
        subject.include(surface.outline.bounds);
        placed.check_volume(surface);
      }
    }
  }

  /// For the piece's last part.
  Surface surface_of(const PlacedObject& placed, const Triangles& part, const Piece& piece, Fill fill) {
    const PartGroup* const solid = piece.parts.back().solid;
    const Bounds<double>& own_bounds = group_of({&part}).bounds();
    Surface surface = placed.surface();
    surface.material = material_of(placed, part);
    surface.outline = {transformed(piece.to_scene, own_bounds)};
    surface.mapping = part.uvs.empty() ? Mapping::triplanar : Mapping::endless;
    surface.pattern_reach =
        largest(transformed(inverse(placed.to_scene) * piece.to_scene, own_bounds).reach());
    surface.fill = fill;
    surface.is_tinted = !part.colors.empty();
    surface.has_shading_normals = !part.normals.empty();
    const bool is_light = glows(context_.scene, surface.material);
    surface.is_open = solid == nullptr && (fill != Fill::opaque || is_light);
    if (!is_light) return surface;
    const Transform about_middle = translation(-surface.outline.bounds.center()) * piece.to_scene;
    const bool is_inside_out = solid != nullptr && solid->closure().volume < 0;
    surface.sample = [&part, about_middle, is_inside_out](std::size_t most) {
      return sample_triangles(part, about_middle, is_inside_out, most);
    };
    surface.digest =
        Digest().add(context_.digests.of(piece.model, part), about_middle, is_inside_out).value();
    return surface;
  }

  [[nodiscard]] MeshSet set_of(const Batch& batch, const Vector& anchor) const {
    parallel_for(batch.pieces.size(),
                 [&](std::size_t i) { static_cast<void>(batch.pieces[i].group->tree()); });
    MeshSet set;
    std::vector<TriangleTree::Instance> faces;
    std::vector<TriangleTree::Instance> insides;
    for (const Piece& piece : batch.pieces) {
      const Transform from_mesh = translation(-anchor) * piece.to_scene;
      const Affine<float> to_object = cast<float>(inverse(translation(-anchor) * piece.object_to_scene));
      const auto placement = static_cast<std::uint32_t>(faces.size());
      faces.push_back({piece.group->tree(), cast<float>(from_mesh)});
      set.placements.push_back({static_cast<std::uint32_t>(set.parts.size()), cast<float>(from_mesh),
                                cast<float>(inverse(from_mesh)), to_object});
      for (std::size_t i = 0; const auto& [surface, solid] : piece.parts) {
        const Triangles* const part = piece.group->parts()[i++];
        const bool is_opaque = surfaces[surface].fill == Fill::opaque;
        const bool knows_outside = solid != nullptr && solid->closure().is_wound_alike;
        set.parts.push_back(
            {{piece.model, part},
             surface,
             placement,
             knows_outside ? std::copysign(1.0F, static_cast<float>(solid->closure().volume)) : 0,
             is_opaque});
        set.has_colors = set.has_colors || !part->colors.empty();
        if (is_opaque || solid == nullptr ||
            part !=
                std::ranges::max(solid->parts(), {}, [](const Triangles* own) { return own->faces.size(); }))
          continue;
        insides.push_back({solid->tree(), cast<float>(from_mesh)});
        set.solids.push_back(
            {solid->closure(), surface,
             static_cast<float>(std::cbrt(abs(solid->closure().volume * from_mesh.determinant()))),
             to_object});
      }
    }
    set.faces = std::make_shared<TriangleTree>(std::move(faces), context_.kernels.lanes);
    if (!insides.empty())
      set.insides = std::make_shared<TriangleTree>(std::move(insides), context_.kernels.lanes);
    return set;
  }

  PlanContext context_;
  ToGeometry to_geometry_;
  std::shared_ptr<const Model> model_;  ///< That is being added.
  std::map<Parts, PartGroup> groups_;
  std::array<Batch, layers::each.size()> batches_;
};

}  // namespace

std::unique_ptr<GeometryPlan> new_plan(std::span<const PlacedObject> objects, const PlanContext& context,
                                       ToGeometry to_geometry) {
  return std::make_unique<MeshPlan>(objects, context, to_geometry);
}

}  // namespace octaray::mesh
