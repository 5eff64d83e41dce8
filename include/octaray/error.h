#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "octaray/values.h"

namespace octaray {

/// A failure, with a message that can be shown to the user as it is.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A fault in a scene. The message starts `FILE:LINE:COLUMN: ` when the scene came from a file.
class SceneError : public Error {
 public:
  SceneError(const Location& location, const std::string& cause);
  [[nodiscard]] const Location& location() const { return *location_; }

 private:
  std::shared_ptr<const Location> location_;  ///< So that copying cannot throw.
};

/// The caller asked for the render to stop.
class Cancelled : public Error {
 public:
  Cancelled() : Error("interrupted") {}
};

}  // namespace octaray
