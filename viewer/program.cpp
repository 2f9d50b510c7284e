#include "program.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <nlohmann/json.hpp>

#include "viewer.hpp"

namespace tandem::viewer {
namespace {

std::vector<AppArgument> flags_of(const FileType& type) {
  std::vector<AppArgument> flags = type.flags;
  flags.insert(flags.end(), type.machine_flags.begin(), type.machine_flags.end());
  return flags;
}

bool has_flag(const std::vector<AppArgument>& flags, const std::string& name) {
  return std::ranges::find(flags, name, &AppArgument::name) != flags.end();
}

AppInfo program_info(std::optional<FileKind> only) {
  AppInfo info{.name = only ? std::string(to_string(*only)) : "view", .harmless_setup = true};
  if (only == FileKind::volume) {
    info.summary = "Shows a volume of any size, and the value under the pointer.";
    info.arguments = {
        {"file",
         "A volume, such as NIfTI, NRRD, TIFF, DICOM, Zarr or HDF5. Without one, an orbital of hydrogen"}};
  } else if (only) {
    info.summary = "Shows a point cloud of any size. Click a point to see its coordinates.";
    info.arguments = {
        {"file", "A point cloud, such as LAS, LAZ, PLY, PCD or CSV. Without one, a generated landscape"}};
  } else {
    info.summary = "Shows volumes, point clouds and meshes of any size in one scene.";
    info.arguments = {{.name = "file",
                       .help = "Files or folders of any kind that Tandem reads, or one saved session",
                       .repeats = true}};
  }
  info.arguments.push_back({"--describe", "Print what the file holds as JSON, and stop"});
  for (const FileType* type : types_of(only)) {
    for (const AppArgument& flag : flags_of(*type)) {
      if (!has_flag(info.arguments, flag.name)) info.arguments.push_back(flag);
    }
  }
  return info;
}

/// Prints one line of JSON for each file.
void describe_files(const App& app, std::optional<FileKind> only) {
  for (const Order& order : command_line_orders(app, only)) {
    const FileType& type = type_of(*order.kind);
    const nlohmann::ordered_json found =
        type.describe({.path = order.path,
                       .flags = flags_among(order.flags, flags_of(type)),
                       .should_stop = [&app] { return app.stop_requested(); }},
                      only.has_value());
    if (found.is_null()) return;
    nlohmann::ordered_json json = nlohmann::ordered_json::object();
    if (!only) json["kind"] = to_string(type.kind);
    json.update(found);
    // A file may have names in any encoding.
    fmt::print("{}\n", json.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace));
  }
}

}  // namespace

std::vector<const FileType*> types_of(std::optional<FileKind> only) {
  if (only) return {&type_of(*only)};
  return {&scan_type(), &cloud_type(), &mesh_type()};
}

std::vector<Order> command_line_orders(const App& app, std::optional<FileKind> only) {
  const TextValues& flags = app.options().arguments;
  std::vector<Order> orders;
  for (const std::string& file : app.arguments("file"))
    orders.push_back({.path = file,
                      .kind = only ? *only : kind_to_open(file, flags),
                      .flags = flags,
                      .is_required = true});

  for (const auto& given : flags) {
    const std::string& flag = given.first;
    const auto takes_it = [&](const Order& order) {
      return flag == "--describe" || has_flag(flags_of(type_of(*order.kind)), flag);
    };
    // Generated data has a use for a transfer function too.
    if (flag == "file" || (only && flag == "--transfer") || std::ranges::any_of(orders, takes_it)) continue;
    if (orders.empty())
      throw Error(ErrorCode::usage, flag, fmt::format("{} needs a file. Name one before it.", flag));
    const FileKind kind = *orders.front().kind;
    throw Error(
        ErrorCode::usage, flag,
        fmt::format("{} is not for '{}', which holds {}{}. Leave it out.", flag, orders.front().path.string(),
                    kind == FileKind::points ? "" : "a ", to_string(kind)));
  }
  return orders;
}

int run_program(Entry entry, int argc, const char* const* argv) {
  std::optional<FileKind> only;
  if (entry != Entry::view) only = entry == Entry::volume ? FileKind::volume : FileKind::points;
  return run(program_info(only), argc, argv, [&](App& app) {
    if (app.argument("--describe")) return describe_files(app, only);
    Viewer viewer(app, only);
    for (Frame& frame : app.frames()) viewer.run_frame(frame);
    viewer.scene().print_new_notes();
  });
}

}  // namespace tandem::viewer
