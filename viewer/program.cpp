#include "program.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include <tandem/core/stop_scope.hpp>

#include "command_line.hpp"
#include "viewer.hpp"

namespace tandem::viewer {
namespace {

/// Prints one line of JSON for each file.
void describe_files(const App& app, std::optional<FileKind> only) {
  const NamedFiles named = named_files(app, only);
  if (named.session)
    throw Error(ErrorCode::usage, "--describe", "--describe is not for a session, which is JSON itself.");
  for (const Order& order : named.files) {
    const FileType& type = type_of(*order.kind);
    const nlohmann::ordered_json found = type.describe(
        {.path = order.path, .flags = flags_among(order.flags, flags_of(type))}, only.has_value());
    nlohmann::ordered_json json = nlohmann::ordered_json::object();
    if (!only) json["kind"] = to_string(type.kind);
    json.update(found);
    // A file may have names in any encoding.
    fmt::print("{}\n", json.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace));
  }
}

void describe_files_until_stopped(const App& app, std::optional<FileKind> only) {
  const StopScope scope([&app] { return app.stop_requested(); });
  try {
    describe_files(app, only);
  } catch (const Error&) {
    if (!app.stop_requested()) throw;
  }
}

}  // namespace

int run_program(Entry entry, int argc, const char* const* argv) {
  std::optional<FileKind> only;
  if (entry != Entry::view) only = entry == Entry::volume ? FileKind::volume : FileKind::points;
  return run(program_info(only), argc, argv, [&](App& app) {
    if (app.argument("--describe")) return describe_files_until_stopped(app, only);
    Viewer viewer(app, only);
    for (Frame& frame : app.frames()) {
      // This is not refused earlier, because `--help` runs up to here.
      if (app.options().headless && !only && !app.argument("file"))
        throw Error(ErrorCode::usage, "file", "name a file or a folder to open.");
      viewer.run_frame(frame);
    }
    viewer.scene().print_new_notes();
  });
}

}  // namespace tandem::viewer
