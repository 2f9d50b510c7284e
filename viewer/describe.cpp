#include "describe.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include <tandem/formats/open.hpp>

#include "file_flags.hpp"

namespace tandem::viewer {
namespace {

using Json = nlohmann::ordered_json;

// Adding zero turns -0 into 0.
Json json_of(glm::dvec3 vector) { return {vector.x + 0.0, vector.y + 0.0, vector.z + 0.0}; }

template <class Info>
void add_parts(const Info& info, Json& json) {
  if (!info.part.empty()) json["part"] = info.part;
  if (!info.parts.empty()) json["parts"] = info.parts;
}

Json describe_volume(App& app) {
  const OpenVolume volume = open_volume(app);
  const std::optional<VolumeSummary> summary =
      summarize(*volume.source, [&app] { return app.stop_requested(); }, volume.selection);
  if (!summary) return {};
  print_notes(notes_on(app, volume));
  const VolumeInfo& info = volume.source->info();
  Json json = Json::parse(to_json(info, *summary));
  json["channels"] = info.channels;
  json["time_steps"] = info.times;
  json["origin"] = json_of(info.origin);
  if (!info.length_unit.empty()) json["unit"] = info.length_unit;
  if (!info.value_unit.empty()) json["value_unit"] = info.value_unit;
  if (!info.channel_names.empty()) json["channel_names"] = info.channel_names;
  if (info.is_labels) json["labels"] = Json::object();
  for (const auto& [value, name] : info.label_names) json["labels"][std::to_string(value)] = name;
  add_parts(info, json);
  return json;
}

Json describe_points(App& app) {
  const std::shared_ptr<const PointSource> source = open_points(app);
  const std::optional<PointSummary> summary = summarize(*source, [&app] { return app.stop_requested(); });
  if (!summary) return {};
  print_notes(source->notes());
  Json json = Json::parse(to_json(*summary));
  add_parts(source->info(), json);
  return json;
}

Json describe_mesh(App& app) {
  const formats::TriangleMesh mesh = formats::open_mesh(app.argument("file").value_or(""));
  print_notes(mesh.notes);
  return {{"triangles", mesh.triangle_count()},
          {"min", json_of(mesh.bounds.min)},
          {"max", json_of(mesh.bounds.max)}};
}

}  // namespace

void describe(App& app, FileKind kind) {
  const Json found = kind == FileKind::volume   ? describe_volume(app)
                     : kind == FileKind::points ? describe_points(app)
                                                : describe_mesh(app);
  if (found.is_null()) return;
  Json json = {{"kind", to_string(kind)}};
  json.update(found);
  // A file may have names in any encoding.
  fmt::print("{}\n", json.dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace tandem::viewer
