#include "cli/arguments.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <limits>

#include "octaray/video.h"

namespace octaray::cli {
namespace {

/// Reads numbers in the form that `shape` shows, such as "WxH", whose letters stand for the numbers.
std::vector<int> numbers_like(const std::string& shape, const std::string& option, const std::string& text) {
  std::vector<int> numbers;
  const char* next = text.data();
  const char* const end = next + text.size();
  for (std::size_t i = 0; i < shape.size(); i += 2) {
    const auto [stop, error] = std::from_chars(next, end, numbers.emplace_back());
    // Past the last letter, both strings have their terminator.
    if (error != std::errc() || std::tolower(static_cast<unsigned char>(*stop)) != shape[i + 1]) {
      throw CLI::ValidationError(option,
                                 fmt::format("expected {} in whole numbers, found '{}'", shape, text));
    }
    next = stop + 1;
  }
  return numbers;
}

int within(Range range, const std::string& option, int value) {
  if (value >= range.lowest && value <= range.highest) return value;
  throw CLI::ValidationError(option,
                             fmt::format("{} is not between {} and {}", value, range.lowest, range.highest));
}

std::vector<int> frames_in(const std::string& list) {
  constexpr Range frames{-1e6, 1e7};
  std::vector<int> numbers;
  for (const std::string& part : CLI::detail::split(list, ',')) {
    std::string shape = part.find('-', 1) == std::string::npos ? "N" : "A-B";
    if (part.find_first_of("xX:") != std::string::npos) shape = part.contains(':') ? "A-B:S" : "A-BxS";
    const std::vector<int> n = numbers_like(shape, "--frames", part);
    const int first = within(frames, "--frames", n[0]);
    const int last = n.size() > 1 ? within(frames, "--frames", n[1]) : first;
    const int step = n.size() > 2 ? n[2] : 1;
    if (last < first) throw CLI::ValidationError("--frames", part + " runs backwards");
    if (step < 1) throw CLI::ValidationError("--frames", part + " needs a step of at least 1");
    for (int taken = 0; taken <= (last - first) / step; ++taken) numbers.push_back(first + taken * step);
  }
  return numbers;
}

constexpr const char* render_examples = R"(Examples:
  octaray render scene.yaml -o picture.png -o picture.exr
  octaray render model.glb
  octaray render scene.yaml --watch
  octaray view scene.yaml
  octaray render scene.yaml --size 640x360 --spp 4 --set integrator.type=phong
  octaray render scene.yaml --passes depth,normal,cryptomatte -o shot.exr
  octaray render scene.yaml --frames 1-120 -o shot.####.exr
  octaray render scene.yaml --frames 1-120x2 -o clip.mp4
  octaray render toy.glsl --size 7680x4320 --spp 16 --time 12.5 -o print.exr
  octaray render scene.yaml --shard 1/2 -o a.shard
  octaray merge a.shard b.shard -o picture.exr)";

class Parser {
 public:
  Parser() {
    app_.require_subcommand(1);
    app_.set_version_flag("--version", "octaray " OCTARAY_VERSION);
    app_.footer(std::string(render_examples) +
                "\n  octaray mesh scene.yaml -o print.stl --cell 0.01\n  octaray bench scene.yaml --repeat 5 "
                "--json\n  octaray schema >scene.schema.json");

    CLI::App& render = add_command(Arguments::Command::render, "render", "Render a scene to files");
    render
        .add_option("-o,--output", outputs_,
                    "An .exr, .png, .tif or .jpg file or, with --frames, an .mp4, .mov, .webm or .gif; "
                    "repeat for more. Default: SCENE's name, as .png")
        ->type_name("FILE")
        ->allow_extra_args(false);
    add_render_options(render);
    add_text(render, "--frames", "LIST",
             "A sequence, such as 1-120, 1-120x2 or 1,5,10-12, to a clip or to files like shot.####.exr",
             [this](const std::string& list) { arguments_.frames = frames_in(list); });
    add_text(render, "--shard", "I/N", "Render the I-th of N parts of the frame, for `merge`",
             [this](const std::string& text) {
               const std::vector<int> n = numbers_like("I/N", "--shard", text);
               const int count = within({1, Shard::most}, "--shard", n[1]);
               arguments_.options.shard = {within({1, 1.0 * count}, "--shard", n[0]), count};
             });

    render
        .add_flag("--watch", arguments_.watch,
                  "Render a quick preview whenever the scene or its files are saved")
        ->excludes("--frames", "--shard");
    render
        .add_flag(
            "--dry-run", arguments_.options.dry_run,
            "Check all that can be checked without rendering, and print the frames that would be rendered")
        ->excludes("--watch");

    CLI::App& view = add_command(Arguments::Command::view, "view", "See a scene live, in a browser");
    add_picture_options(view);
    add_number(view, "--port", "Of 127.0.0.1. Default: any that is free", {0, 65535},
               [this](int port) { arguments_.port = port; });

    add_mesh_command();
    add_command(Arguments::Command::check, "check", "Load and validate a scene");

    CLI::App& bench = add_command(Arguments::Command::bench, "bench", "Time a render without writing a file");
    add_render_options(bench);
    bench.get_option("SCENE")->required(false)->description("A YAML or JSON file. Default: a built-in suite");
    bench.add_flag("--sweep", arguments_.sweep, "Also time fewer threads and every instruction set");
    bench.add_flag("--json", arguments_.json, "Print one JSON object");
    add_number(bench, "--repeat", "Report the best of N runs", {1, 1e6},
               [this](int runs) { arguments_.repeat = runs; });

    CLI::App& merge = *app_.add_subcommand("merge", "Join shards, or look at a checkpoint");
    merge.callback([this] { arguments_.command = Arguments::Command::merge; });
    merge.add_option("PART", parts_, "Every shard of one frame")->type_name("")->required();
    merge.add_option("-o,--output", outputs_, "An .exr, .png, .tif or .jpg file; repeat for more")
        ->type_name("FILE")
        ->allow_extra_args(false)
        ->required();
    merge.add_flag("--partial", arguments_.partial,
                   "Leave missing tiles empty, to look at a render under way");
    merge.add_flag("-q,--quiet", arguments_.quiet, "No progress bar and no summary");
    add_thread_option(merge);

    CLI::App& schema = *app_.add_subcommand("schema", "Print a JSON Schema of scene files, for editors");
    schema.callback([this] { arguments_.command = Arguments::Command::schema; });
    schema.add_flag("--markdown", arguments_.markdown, "Print the reference of every key instead");
  }

  std::variant<Arguments, ExitStatus> parse(int count, const char* const* words) {
    try {
      app_.parse(count, words);
      complete();
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? done : wrong_usage;
    }
    return arguments_;
  }

 private:
  using TextHandler = std::function<void(const std::string&)>;

  static CLI::Option* add_text(CLI::App& command, const std::string& name, const std::string& shape,
                               const std::string& help, const TextHandler& handle) {
    return command.add_option_function<std::string>(name, handle, help)->type_name(shape)->take_last();
  }

  static void add_number(CLI::App& command, const std::string& name, const std::string& help, Range range,
                         const std::function<void(int)>& handle) {
    add_text(command, name, "N", help,
             [=](const std::string& text) { handle(within(range, name, numbers_like("N", name, text)[0])); });
  }

  void add_mesh_command() {
    CLI::App& mesh =
        add_command(Arguments::Command::mesh, "mesh", "Turn a scene's solids into a closed mesh");
    mesh.add_option("-o,--output", outputs_,
                    "An .stl, .ply, .obj, .glb or .vdb file; repeat for more. Default: SCENE's name, as .stl")
        ->type_name("FILE")
        ->allow_extra_args(false);
    mesh.add_option("--cell", arguments_.mesh.cell, "The finest detail. Default: about a 500th of the size")
        ->type_name("SIZE")
        ->check(CLI::PositiveNumber.description(""))
        ->take_last();
    add_text(mesh, "--bounds", "X,Y,Z,X,Y,Z", "Cut to the box between two corners",
             [this](const std::string& text) {
               const std::vector<std::string> words = CLI::detail::split(text, ',');
               std::array<double, 6> n{};
               for (std::size_t i = 0; i < n.size(); ++i) {
                 if (words.size() != n.size() ||
                     !CLI::detail::lexical_cast(CLI::detail::trim_copy(words[i]), n[i]) ||
                     !std::isfinite(n[i]))
                   throw CLI::ValidationError("--bounds", "expected six numbers, found '" + text + "'");
               }
               arguments_.mesh.bounds = {{{n[0], n[1], n[2]}, {n[3], n[4], n[5]}}};
             });
    mesh.add_option("--object", arguments_.mesh.objects, "Take only this object or group; repeat for more")
        ->type_name("NAME")
        ->allow_extra_args(false);
    add_thread_option(mesh);
    add_isa_option(mesh);
  }

  void add_isa_option(CLI::App& command) {
    static constexpr auto isas = names_of(Isa{});
    add_text(command, "--isa", "NAME", "Instruction set. Default: the best that the CPU has",
             [this](const std::string& name) {
               arguments_.options.isa = static_cast<Isa>(std::ranges::find(isas, name) - isas.begin());
             })
        ->check(CLI::IsMember(std::vector<std::string>(isas.begin(), isas.end())));
  }

  void add_thread_option(CLI::App& command) {
    add_number(command, "-t,--threads", "Default: the CPUs that this process may use",
               {1, RenderOptions::most_threads},
               [this](int threads) { arguments_.options.threads = threads; });
  }

  /// Fills in defaults, and checks the options against each other.
  void complete() {
    arguments_.scene = scene_;
    add_shader_files();
    arguments_.parts.assign(parts_.begin(), parts_.end());
    arguments_.outputs.assign(outputs_.begin(), outputs_.end());
    const std::optional<Shard>& shard = arguments_.options.shard;
    if (outputs_.empty() && arguments_.command == Arguments::Command::mesh) {
      arguments_.outputs = {arguments_.scene.stem().string() + ".stl"};
    } else if (outputs_.empty()) {
      arguments_.outputs = {arguments_.scene.stem().string() + (arguments_.frames.empty() ? "" : ".####") +
                            (arguments_.watch ? ".preview" : "") +
                            (shard ? fmt::format(".{}of{}.shard", shard->index, shard->count) : ".png")};
    }
    if (arguments_.command != Arguments::Command::mesh) check_outputs_against_frames();
    const bool changes_scene = !arguments_.overrides.empty() || arguments_.options.crop;
    if (arguments_.command == Arguments::Command::bench && scene_.empty() && changes_scene) {
      throw CLI::ValidationError("bench", "the built-in suite cannot be changed: name a SCENE");
    }
  }

  void check_outputs_against_frames() const try {
    if (!arguments_.frames.empty())
      return check_sequence(arguments_.frames, arguments_.outputs, arguments_.options);
    const auto clip = std::ranges::find_if(arguments_.outputs, is_clip_file);
    if (clip == arguments_.outputs.end()) return;
    const bool has_one_frame = arguments_.watch || arguments_.command == Arguments::Command::merge;
    throw Error(fmt::format(
        "'{}' is a clip, {}", clip->string(),
        has_one_frame ? "but --watch and merge make one image" : "and needs frames, such as --frames 1-120"));
  } catch (const Error& error) {
    throw CLI::ValidationError(error.what());
  }

  CLI::App& add_command(Arguments::Command kind, const std::string& name, const std::string& help) {
    CLI::App& command = *app_.add_subcommand(name, help);
    command.callback([this, kind] { arguments_.command = kind; });
    command
        .add_option("SCENE", scene_,
                    "A YAML or JSON file, a Shadertoy shader as JSON or in a .glsl file, or a file of meshes")
        ->type_name("")
        ->required();
    command
        .add_option_function<std::vector<std::string>>(
            "--set", [this](const std::vector<std::string>& changes) { add_overrides(changes); },
            "Override a scene value, such as image.filter=box")
        ->type_name("PATH=VALUE")
        ->allow_extra_args(false);
    command.add_flag("-q,--quiet", arguments_.quiet, "No progress bar and no summary");
    add_shader_options(command);
    return command;
  }

  void add_shader_options(CLI::App& command) {
    command
        .add_option_function<double>(
            "--time",
            [this](double seconds) {
              arguments_.overrides.push_back({"image.time", fmt::format("{}", seconds)});
            },
            "GLSL's iTime at frame 1")
        ->type_name("SECONDS")
        ->take_last();
    add_text(
        command, "--media", "FOLDER", "The textures that Shadertoy's JSON names",
        [this](const std::string& folder) {
          arguments_.overrides.push_back({"shader.media", yaml_string(std::filesystem::absolute(folder))});
        });
    add_text(command, "--common", "FILE", "A shader's Common tab",
             [this](const std::string& file) { common_ = file; });
    for (std::size_t i = 0; i < channels_.size(); ++i) {
      add_text(command, fmt::format("--channel{}", i), "FILE",
               fmt::format("The image for a shader's iChannel{}", i),
               [this, i](const std::string& file) { channels_[i] = file; });
    }
  }

  /// They come first, so that `--set` can refine them.
  void add_shader_files() {
    const auto as_value = [](const std::string& file) {
      if (!std::filesystem::exists(file)) throw Error(fmt::format("there is no file '{}'", file));
      return yaml_string(std::filesystem::absolute(file));
    };
    std::vector<Override> files;
    if (!common_.empty()) files.push_back({"shader.common", as_value(common_)});
    if (channels_ != decltype(channels_){}) {
      std::string list;
      for (const std::string& file : channels_)
        list += file.empty() ? "{}, " : "{file: " + as_value(file) + "}, ";
      files.push_back({"shader.channels", "[" + list + "]"});
    }
    if (!files.empty() && !is_shader_file(scene_) && !scene_.ends_with(".json"))
      throw CLI::ValidationError("--common and --channel are for a .glsl file; a scene has keys for them");
    arguments_.overrides.insert(arguments_.overrides.begin(), files.begin(), files.end());
  }

  void add_overrides(const std::vector<std::string>& changes) {
    for (const std::string& change : changes) {
      const std::size_t equals = change.find('=');
      if (equals == 0 || equals == std::string::npos)
        throw CLI::ValidationError("--set", "expected PATH=VALUE, found '" + change + "'");
      arguments_.overrides.push_back({change.substr(0, equals), change.substr(equals + 1)});
    }
  }

  void add_picture_options(CLI::App& command) {
    const auto set = [this](const char* path) {
      return [this, path](int value) { arguments_.overrides.push_back({path, std::to_string(value)}); };
    };
    add_text(command, "--size", "WxH", "Image size in pixels", [this](const std::string& text) {
      const std::vector<int> size = numbers_like("WxH", "--size", text);
      for (const int side : size) within(ImageSettings::size_range, "--size", side);
      arguments_.overrides.push_back({"image.size", fmt::format("[{}, {}]", size[0], size[1])});
    });
    add_number(command, "--spp", "Samples per pixel", ImageSettings::samples_range, set("image.samples"));
    add_number(command, "--seed", "Picks the noise pattern", non_negative, set("image.seed"));
    add_thread_option(command);
    add_isa_option(command);
  }

  void add_render_options(CLI::App& command) {
    add_picture_options(command);
    add_text(command, "--crop", "X,Y,W,H", "Render only these pixels, counted from the top left",
             [this](const std::string& text) {
               const std::vector<int> n = numbers_like("X,Y,W,H", "--crop", text);
               arguments_.options.crop = {n[0], n[1], within(ImageSettings::size_range, "--crop", n[2]),
                                          within(ImageSettings::size_range, "--crop", n[3])};
             });
    add_text(command, "--passes", "LIST",
             fmt::format("Extra EXR layers, from: {}", fmt::join(names_of(Pass{}), ", ")),
             [this](const std::string& list) {
               static constexpr auto passes = names_of(Pass{});
               for (const std::string& name : CLI::detail::split(list, ',')) {
                 if (std::ranges::find(passes, CLI::detail::trim_copy(name)) != passes.end()) continue;
                 throw CLI::ValidationError("--passes", fmt::format("unknown pass '{}'; expected one of: {}",
                                                                    name, fmt::join(passes, ", ")));
               }
               arguments_.overrides.push_back({"image.passes", "[" + list + "]"});
             });
    command.add_flag_callback(
        "--denoise", [this] { arguments_.overrides.push_back({"image.denoise", "true"}); },
        "Clean the picture with Open Image Denoise");
  }

  CLI::App app_{"A CPU renderer for distance fields and quadrics.", "octaray"};
  Arguments arguments_;
  std::string scene_;
  std::string common_;
  std::array<std::string, 4> channels_;
  std::vector<std::string> outputs_;
  std::vector<std::string> parts_;
};

}  // namespace

std::variant<Arguments, ExitStatus> parse_arguments(int count, const char* const* words) {
  return Parser().parse(count, words);
}

}  // namespace octaray::cli
