// The flags of point clouds, and opening one as they say.

#include <fmt/format.h>

#include <algorithm>

#include <nlohmann/json.hpp>

#include <tandem/formats/open.hpp>
#include <tandem/io/length_unit.hpp>

#include "cloud/cloud_file.hpp"
#include "cloud/landscape.hpp"
#include "file_type.hpp"

namespace tandem::viewer {
namespace {

// Returns whether `flag` has its first value or its second, if it is given.
std::optional<bool> is_first_of(const FileRequest& request, const std::string& flag, std::string_view first,
                                std::string_view second) {
  const std::optional<std::string> value = request.flag(flag);
  if (!value) return std::nullopt;
  if (value != first && value != second)
    throw Error(ErrorCode::usage, flag,
                fmt::format("{} is {} or {}, not '{}'.", flag, first, second, *value));
  return value == first;
}

std::shared_ptr<const PointSource> open_requested_points(const FileRequest& request) {
  if (request.held.points) return request.held.points;
  PointFileOptions options{.columns = request.flag("--columns").value_or(""),
                           .part = request.flag("--part").value_or(""),
                           .is_geographic = is_first_of(request, "--xy", "degrees", "lengths")};
  if (const std::optional<bool> is_point = is_first_of(request, "--decimal", "point", "comma"))
    options.decimal_mark = *is_point ? '.' : ',';
  return formats::open_points(request.path, options);
}

FileMaker cloud_maker(const std::shared_ptr<const PointSource>& source, const SceneUnit& unit = {}) {
  return [source, cloud = PointCloud(source, {metres_in_unit(unit.name), unit.latitude})](
             const FileContext& context) { return std::make_unique<CloudFile>(context, source, cloud); };
}

// The landscape takes at most an eighth of the host's memory, which may have to hold all of it.
std::size_t default_count(Device& device) {
  constexpr std::size_t bytes_per_point = 12;
  const DeviceInfo& info = device.info();
  if (info.kind == DeviceKind::cpu) return 3'000'000;
  return std::min<std::size_t>(info.shares_host_memory ? 20'000'000 : 200'000'000,
                               device.stats().host_capacity / 8 / bytes_per_point);
}

nlohmann::ordered_json describe_cloud(const FileRequest& request, bool is_narrow) {
  const std::shared_ptr<const PointSource> source = open_requested_points(request);
  const PointSummary summary = summarize(*source);
  print_notes(source->notes());
  nlohmann::ordered_json json = nlohmann::ordered_json::parse(to_json(summary));
  if (!is_narrow) describe_parts(source->info().part, source->info().parts, json);
  return json;
}

}  // namespace

const FileType& cloud_type() {
  static const FileType type{
      .kind = FileKind::points,
      .flags = {part_flag(),
                {"--columns", "What the columns of a table or an array mean, as in id,x,y,z", "NAMES"},
                {"--decimal", "The decimal mark of a text file", "point|comma"},
                {"--xy", "Whether x and y are longitude and latitude", "degrees|lengths"}},
      .general_parameters = {"map", "point_size", "eye_dome"},
      .declare = [](ParameterGroup& group, bool /*is_narrow*/) { const CloudParameters declared(group); },
      .read =
          [](const FileRequest& request) {
            return cloud_maker(open_requested_points(request), request.scene_unit);
          },
      .describe = describe_cloud,
      .generate =
          [](App& app) {
            return cloud_maker(make_landscape(app.count("count", default_count(app.device()))));
          }};
  return type;
}

}  // namespace tandem::viewer
