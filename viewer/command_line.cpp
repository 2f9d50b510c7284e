#include "command_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "session_file.hpp"

namespace tandem::viewer {
namespace {

bool has_flag(const std::vector<AppArgument>& flags, const std::string& name) {
  return std::ranges::find(flags, name, &AppArgument::name) != flags.end();
}

/// Of a flag that is given twice, the later value counts.
TextValues last_values(const App& app) {
  return {app.options().arguments.rbegin(), app.options().arguments.rend()};
}

void refuse_unused_flags(const App& app, const NamedFiles& named, bool is_narrow) {
  const TextValues for_machine = machine_flags(app);
  for (const auto& given : app.options().arguments) {
    const std::string& flag = given.first;
    const auto takes_it = [&](const Order& order) {
      return flag == "--describe" || !order.kind || has_flag(flags_of(type_of(*order.kind)), flag);
    };
    // Generated data has a use for a transfer function, and files that are opened later have one for the
    // caches.
    const bool needs_no_file =
        is_narrow ? flag == "--transfer" : flag == "--stay-open" || for_machine.contains(flag);
    if (flag == "file" || needs_no_file || std::ranges::any_of(named.files, takes_it)) continue;
    if (named.files.empty() && named.session)
      throw Error(ErrorCode::usage, flag, fmt::format("{} is not for a session. Leave it out.", flag));
    if (named.files.empty())
      throw Error(ErrorCode::usage, flag, fmt::format("{} needs a file. Name one before it.", flag));
    const FileKind kind = *named.files.front().kind;
    throw Error(ErrorCode::usage, flag,
                fmt::format("{} is not for '{}', which holds {}{}. Leave it out.", flag,
                            named.files.front().path.string(), kind == FileKind::points ? "" : "a ",
                            to_string(kind)));
  }
}

}  // namespace

std::vector<const FileType*> types_of(std::optional<FileKind> only) {
  if (only) return {&type_of(*only)};
  return {&scan_type(), &cloud_type(), &mesh_type()};
}

std::vector<AppArgument> flags_of(const FileType& type) {
  std::vector<AppArgument> flags = type.flags;
  flags.insert(flags.end(), type.machine_flags.begin(), type.machine_flags.end());
  return flags;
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
                       .repeats = true},
                      {"--stay-open", "In a window, warn of a file that cannot be opened, and go on"}};
  }
  info.arguments.push_back({"--describe", "Print what the file holds as JSON, and stop"});
  for (const FileType* type : types_of(only)) {
    for (const AppArgument& flag : flags_of(*type)) {
      if (!has_flag(info.arguments, flag.name)) info.arguments.push_back(flag);
    }
  }
  return info;
}

NamedFiles named_files(const App& app, std::optional<FileKind> only) {
  const TextValues flags = last_values(app);
  const bool is_required =
      !app.argument("--stay-open") || !app.options().is_interactive() || app.argument("--describe");
  NamedFiles named;
  for (const std::string& file : app.arguments("file")) {
    if (only || !is_session(file)) {
      Order order{.path = file, .kind = only, .flags = flags, .is_required = is_required};
      if (!only && is_required) order.kind = kind_to_open(file, flags);
      named.files.push_back(std::move(order));
    } else if (std::exchange(named.session, file)) {
      throw Error(ErrorCode::usage, file, fmt::format("'{}' is a second session. Open one at a time.", file));
    }
  }
  refuse_unused_flags(app, named, only.has_value());
  return named;
}

TextValues machine_flags(const App& app) {
  TextValues flags;
  for (const FileType* type : types_of(std::nullopt))
    flags.merge(flags_among(last_values(app), type->machine_flags));
  return flags;
}

}  // namespace tandem::viewer
