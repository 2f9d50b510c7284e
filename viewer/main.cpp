// tandem-view: says what any file holds, or passes it to the program that draws it.

#include <fmt/format.h>

#include <functional>

#include <tandem/formats/open.hpp>

#include "describe.hpp"
#include "file_flags.hpp"
#include "hand_over.hpp"

namespace tandem::viewer {
namespace {

using FlagValue = std::function<std::optional<std::string>(const std::string& flag)>;

// A flag that only one kind of file has a use for settles the kind, as for an array that could be either.
FileKind kind_to_open(const std::string& file, const FlagValue& value_of) {
  if (value_of("--raw")) return FileKind::volume;
  if (value_of("--columns")) return FileKind::points;
  return formats::kind_of(file, value_of("--part").value_or(""));
}

// The program that is to draw the file which `arguments` start with. It is found before `run` opens any
// output, and `run` reports whatever stands in the way.
std::optional<std::filesystem::path> drawing_program(const std::vector<std::string>& arguments) {
  const FlagValue value_of = [&](const std::string& flag) -> std::optional<std::string> {
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (arguments[i] == flag) return i + 1 < arguments.size() ? arguments[i + 1] : "";
      if (arguments[i].starts_with(flag + '=')) return arguments[i].substr(flag.size() + 1);
    }
    return std::nullopt;
  };
  if (arguments.empty() || arguments.front().starts_with('-') || value_of("--describe")) return std::nullopt;
  try {
    return program_for(kind_to_open(arguments.front(), value_of));
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

void view(App& app) {
  const std::optional<std::string> file = app.argument("file");
  if (!file) throw Error(ErrorCode::usage, "file", "name a file or a folder to open.");
  const FileKind kind = kind_to_open(*file, [&](const std::string& flag) { return app.argument(flag); });
  const std::string reason = fmt::format("is not for '{}', which holds {}{}. Leave it out.", *file,
                                         kind == FileKind::points ? "" : "a ", to_string(kind));
  if (kind != FileKind::volume) refuse_flags(app, volume_flags(), reason);
  if (kind != FileKind::points) refuse_flags(app, point_flags(), reason);
  if (kind == FileKind::mesh) refuse_flags(app, part_flags(), reason);
  if (app.argument("--describe")) return describe(app, kind);
  if (program_for(kind)) throw Error(ErrorCode::usage, "file", "to draw a file, name it before any flag.");
  throw Error(
      ErrorCode::unsupported, *file,
      kind == FileKind::mesh
          ? fmt::format(
                "'{}' holds a mesh, which this program can only --describe. A program of your own can "
                "draw it, with tandem::formats::open_mesh and Mesh.",
                *file)
          : fmt::format(
                "'{0}' is drawn by tandem-{1}, which is not beside this program. In Tandem's sources, "
                "use `./run {1}`.",
                *file, to_string(kind)));
}

}  // namespace
}  // namespace tandem::viewer

int main(int argc, char** argv) {
  using namespace tandem::viewer;
  if (const auto drawer = drawing_program({argv + 1, argv + argc})) return hand_over(*drawer, argv);
  const tandem::AppInfo program{
      .name = "view",
      .summary =
          "Opens any file that Tandem reads. Volumes are drawn by tandem-volume, and points by "
          "tandem-points.",
      .arguments = joined({{{"file", "A volume, a point cloud or a mesh, or a folder that holds a volume"},
                            {"--describe", "Print what the file holds as JSON, and stop"}},
                           part_flags(),
                           volume_flags(),
                           point_flags()})};
  return tandem::run(program, argc, argv, view);
}
