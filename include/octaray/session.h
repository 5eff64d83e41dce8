#pragma once

#include <memory>

#include "octaray/render.h"

namespace octaray {

/// A ray from the camera, and the first surface that it meets.
struct Pick {
  Vector origin{};
  Vector direction{};
  std::optional<double> distance{};  ///< The rest is empty if it meets none.
  std::string name{};                ///< As in a Cryptomatte.
  std::string material{};
  Location location{};  ///< Where the object, or that part of its shape, was written.
};

/// Whether this build can do what `image.denoise` asks for.
bool has_denoiser();

/// A scene that stays prepared. After a change it builds again only what that change touches, and does so
/// when it is next asked to render. Its pictures are those of the calls in render.h. It serves one call at a
/// time.
class Session {
 public:
  /// This, `update` and `set_camera` throw `SceneError` for a value that is out of range, and then change
  /// nothing.
  explicit Session(Scene scene);
  Session(Session&& other) noexcept;
  Session& operator=(Session&& other) noexcept;
  ~Session();

  [[nodiscard]] const Scene& scene() const;
  /// These two clear the film.
  void update(Scene scene);
  void set_camera(const Camera& camera);

  /// Adds samples to each pixel of the film, in every pass, until it has `image.samples`. Another crop or
  /// instruction set starts a new film. If it is cancelled, the film is still good, and the same call goes
  /// on.
  RenderStats add_samples(int count, const RenderOptions& options = {});
  /// How many the film has.
  [[nodiscard]] int samples() const;
  /// The film as it is now, denoised if the scene says so. It keeps its own crop and instruction set. Throws
  /// `Error` if it has no samples.
  Picture picture(const RenderOptions& options = {});
  /// The same, but never denoised.
  Picture noisy_picture(const RenderOptions& options = {});

  /// The camera at the scene's frame, by its `position`, `look_at`, `up` and lens, whatever placed it there.
  Camera camera(const RenderOptions& options = {});
  /// Through a place in the picture, in pixels from its top left corner.
  Pick pick(Vec2<double> place, const RenderOptions& options = {});
  /// From the camera to about the nearest surface in any direction, if there is one.
  std::optional<double> clearance(const RenderOptions& options = {});

  /// These stream a whole frame in bounded memory, and leave the film as it is.
  RenderStats render(TileSink& sink, const RenderOptions& options = {});
  RenderStats render_to_files(const std::vector<std::filesystem::path>& files,
                              const FileOptions& options = {});

 private:
  struct State;

  Picture develop(const RenderOptions& options, bool may_denoise);

  std::unique_ptr<State> state_;
};

}  // namespace octaray
