#include "octaray/session.h"

#include "support/files.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

/// It has one of everything that a session keeps.
class Sessions : public testing::Test {
 protected:
  Sessions() {
    write_image(folder_ / "sky.exr", 2, {1, 1, 1, 0.2F, 0.3F, 0.5F, 0.1F, 0.1F, 0.1F, 0.3F, 0.2F, 0.1F});
    folder_.write(
        "points.ply",
        "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float z\n"
        "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n-1 0 1 255 0 0\n1 0 1 0 "
        "255 0\n");
  }

  [[nodiscard]] Scene scene(const std::vector<Override>& overrides = {}) const {
    return parse_scene(R"(
image: {size: [40, 24], samples: 16, passes: [diffuse, depth, normal, cryptomatte, ao, samples, background]}
camera: {position: [0, 2, 6], look_at: [0, 0, 0]}
lights: [{type: environment, file: sky.exr}]
materials: {paint: {type: principled, base_color: [0.8, 0.3, 0.1]}}
objects:
- {type: sdf, material: paint, shape: {type: torus}}
- {type: spheres, file: points.ply, radius: 0.3, translate: [0, 1, 0]}
- {type: copies, file: points.ply, of: {type: sdf, scale: 0.3, shape: {type: box}}}
- {type: plane, translate: [0, -0.5, 0], camera: shadow_catcher})",
                       folder_ / "scene.yaml", overrides);
  }

  static Picture finished(Session& session) {
    session.add_samples(session.scene().image.samples);
    return session.picture();
  }

  /// Sums may be taken in another order, so the last bits may differ.
  static void expect_same(const Picture& a, const Picture& b) {
    ASSERT_EQ(a.values.size(), b.values.size());
    for (std::size_t i = 0; i < a.values.size(); ++i)
      ASSERT_NEAR(a.values[i], b.values[i], 1e-4 * (1 + std::abs(b.values[i])))
          << a.frame.channels[i % a.frame.channels.size()];
  }

 private:
  Scratch folder_;
};

TEST_F(Sessions, AddSamplesToEveryPassUntilThePictureIsThatOfOneRender) {
  // A path's later bounces depend on which samples share its wave.
  const Scene direct = scene({{"integrator.max_bounces", "1"}});
  Session session(direct);
  EXPECT_THAT(error_from([&] { session.picture(); }), HasSubstr("no samples"));
  session.add_samples(3);
  const Picture early = session.picture();
  EXPECT_EQ(early.at(5, 5, channel_number(early, "samples.Y")), 3);
  session.add_samples(5);
  EXPECT_EQ(session.add_samples(1000).samples, 8 * 40 * 24);
  EXPECT_EQ(session.samples(), 16);
  expect_same(session.picture(), render_to_memory(direct));
}

TEST_F(Sessions, SampleAdaptivelyAsOneRenderDoes) {
  const Scene adaptive =
      scene({{"integrator.max_bounces", "1"}, {"image.samples", "96"}, {"image.noise_threshold", "0.05"}});
  Session session(adaptive);
  std::uint64_t samples = 0;
  while (session.samples() < 96) samples += session.add_samples(20).samples;
  EXPECT_LT(samples, 96 * 40 * 24);
  expect_same(session.picture(), render_to_memory(adaptive));
}

TEST_F(Sessions, BuildOnlyWhatAChangeTouchesAndGiveTheBytesOfAFreshStart) {
  Session session(scene());
  const std::size_t everything = session.add_samples(1).parts_built;
  const auto parts_built_after = [&](const std::vector<Override>& change) {
    session.update(scene(change));
    EXPECT_EQ(session.samples(), 0);
    const std::size_t parts = session.add_samples(16).parts_built;
    Session fresh(scene(change));
    EXPECT_TRUE(session.picture().values == finished(fresh).values) << change.front().path;
    return parts;
  };
  EXPECT_EQ(parts_built_after({{"materials.paint.base_color", "[0, 0, 1]"}}), 0);
  EXPECT_EQ(parts_built_after({{"objects.3.translate", "[0, -1, 0]"}}), 0);
  EXPECT_EQ(parts_built_after({{"lights.0.rotate", "[0, 90, 0]"}}), 1);
  for (const Override& change :
       {Override{"objects.0.scale", "1.2"}, {"objects.1.radius", "0.2"}, {"objects.2.of.scale", "0.4"}})
    EXPECT_THAT(parts_built_after({change}), testing::AllOf(testing::Gt(0), testing::Lt(everything)));
}

TEST_F(Sessions, MoveTheCameraWithoutBuildingAnything) {
  Session session(scene());
  session.add_samples(1);
  const Scene moved = scene({{"camera.position", "[-4, 3, -5]"}});
  session.set_camera(moved.camera);
  EXPECT_EQ(session.add_samples(16).parts_built, 0);
  Session fresh(moved);
  EXPECT_TRUE(session.picture().values == finished(fresh).values);

  Camera impossible = moved.camera;
  impossible.fov = -1;
  EXPECT_THAT(error_from([&] { session.set_camera(impossible); }), HasSubstr("fov"));
  EXPECT_EQ(session.samples(), 16);
}

TEST_F(Sessions, GoOnAfterBeingCancelled) {
  Session session(scene());
  std::atomic<bool> cancel = false;
  EXPECT_THROW(session.add_samples(
                   16, {.threads = 1, .on_progress = [&](double) { cancel = true; }, .cancel = &cancel}),
               Cancelled);
  EXPECT_LT(session.add_samples(16).samples, 16 * 40 * 24);
  Session fresh(scene());
  EXPECT_TRUE(session.picture().values == finished(fresh).values);
}

TEST_F(Sessions, ServeEachInstructionSetInTurn) {
  Session session(scene());
  for (const Isa isa : supported_isas()) {
    session.add_samples(16, {.isa = isa});
    expect_same(session.picture(), render_to_memory(scene(), {.isa = isa}));
  }
}

}  // namespace
}  // namespace octaray::test
