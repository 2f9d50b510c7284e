#include "cloud/cloud_file.hpp"

#include <fmt/format.h>

#include <utility>

namespace tandem::viewer {

CloudParameters::CloudParameters(ParameterGroup& group)
    : color(group.choice("color", {"automatic", "rgb", "height", "intensity", "class"})),
      map(group.choice("map", {colormap_names().begin(), colormap_names().end()})),
      point_size(group.slider("point_size", 1.0f, 0.0f, 6.0f)),
      eye_dome(group.slider("eye_dome", 1.0f, 0.0f, 4.0f)),
      up(group.choice("up", {"automatic", "y", "z"})) {}

CloudFile::CloudFile(const FileContext& context, std::shared_ptr<const PointSource> source,
                     const PointCloud& cloud)
    : SceneFile(context), source_(std::move(source)), cloud_(cloud), shown_(parameters) {}

FileFacts CloudFile::facts() const {
  const PointSurvey& survey = cloud_.survey();
  const bool is_loaded = cloud_.progress() == 1.0f;
  FileFacts facts{.size = fmt::format("{}{} points", is_loaded ? "" : "about ",
                                      count_text(is_loaded ? cloud_.size() : survey.estimated_count)),
                  .per_world_unit = survey.unit,
                  .notes = survey.notes};
  // Reading the rest of the file may add notes.
  const std::vector<std::string> notes = source_->notes();
  facts.notes.insert(facts.notes.end(), notes.begin(), notes.end());
  return facts;
}

Bounds CloudFile::bounds() const {
  const PointBounds box = cloud_.survey().box_in_world(cloud_.survey().bounds);
  return {box.min, box.max};
}

Camera CloudFile::first_camera() const {
  return {.yaw = 15.0f, .pitch = 32.0f, .field_of_view = 30.0f, .fill = 1.06f};
}

UpAxis CloudFile::up() const {
  return (shown_.up == 0 ? cloud_.survey().up_axis : shown_.up.value()) == 1 ? UpAxis::y : UpAxis::z;
}

void CloudFile::draw(Stage& stage) {
  stage.main.draw(Cloud{.points = cloud_,
                        .color = static_cast<CloudColor>(shown_.color.value()),
                        .map = Colormap(shown_.map.value()),
                        .point_size = shown_.point_size,
                        .eye_dome = shown_.eye_dome},
                  view_options("cloud"));
}

std::optional<Reading> CloudFile::read(const Pick& pick) const {
  const std::optional<PointRecord> point = cloud_.nearest(pick.position);
  if (!point) return std::nullopt;
  std::string text = fmt::format("x {:.13g}   y {:.13g}   z {:.13g}", point->position.x, point->position.y,
                                 point->position.z);
  if (source_->info().has_intensity) text += fmt::format("   intensity {:.13g}", point->intensity);
  if (source_->info().has_classification) text += "   " + classification_name(point->classification);
  return Reading{cloud_.survey().to_world(point->position), text};
}

}  // namespace tandem::viewer
