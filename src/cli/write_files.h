#pragma once

#include "cli/arguments.h"
#include "octaray/session.h"

/// The commands that write files, with a progress bar and a summary.
namespace octaray::cli {

/// Even with `--quiet`.
void print_notices(const Scene& scene);

/// Renders the session's scene.
void render_frame(const Arguments& arguments, Session& session);
/// Renders the sequence that `--frames` names.
void render_frames(const Arguments& arguments);
void write_mesh(const Arguments& arguments);
void merge_parts(const Arguments& arguments);

/// Prints the exception that is being handled.
ExitStatus report_failure();

}  // namespace octaray::cli
