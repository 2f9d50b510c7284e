#include "cloud/cloud_file.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <tandem/engine/widgets.hpp>
#include <tandem/io/length_unit.hpp>

#include "cloud/number_rows.hpp"
#include "saved_values.hpp"

namespace tandem::viewer {
namespace {

constexpr std::array<std::pair<CloudColor, const char*>, 2> range_keys{
    {{CloudColor::height, "height_range"}, {CloudColor::intensity, "intensity_range"}}};

// The two feet differ by two millionths, which is metres at the coordinates of a map.
std::string name_of_length(double metres) {
  for (const char* name : {"m", "km", "cm", "mm", "µm", "nm", "ft", "ftUS"}) {
    if (std::abs(metres / metres_in_unit(name).value_or(0) - 1) < 1e-7) return name;
  }
  return {};
}

}  // namespace

CloudParameters::CloudParameters(ParameterGroup& group)
    : color(group.choice("color", {"automatic", "rgb", "height", "intensity", "class"}, 0,
                         {.help = "What colours the points. If the file lacks that, their own colours do, or "
                                  "else their heights."})),
      map(group.choice("map", {colormap_names().begin(), colormap_names().end()}, 0,
                       {.help = "The colours of heights and intensities."})),
      point_size(group.slider(
          "point_size", 1.0f, 0.0f, 6.0f,
          {.help = "At 1, neighbours just close the gaps between them. At 0, each point is one pixel."})),
      eye_dome(
          group.slider("eye_dome", 1.0f, 0.0f, 4.0f,
                       {.help = "How much a point is darkened by nearer neighbours, which shows shape."})),
      up(group.choice("up", {"automatic", "y", "z"}, 0, {.help = "The axis that points up."})) {}

CloudFile::CloudFile(const FileContext& context, std::shared_ptr<const PointSource> source,
                     const PointCloud& cloud)
    : SceneFile(context),
      source_(std::move(source)),
      cloud_(cloud),
      shown_(parameters),
      cutter_(cloud, context.saved),
      exporter_(app, source_, context.path) {
  for (const auto& [color, key] : range_keys) {
    if (const auto ends = saved_numbers(context.saved, key, 2))
      ranges_[color] = {ends->front(), ends->back()};
  }
  for (const double number : saved_numbers(context.saved, "hidden_classes").value_or(std::vector<double>())) {
    if (number != std::floor(std::clamp(number, 0.0, 255.0))) {
      throw Error(
          ErrorCode::file_format, "hidden_classes",
          fmt::format("the saved 'hidden_classes' has {}, but classes are whole numbers up to 255.", number));
    }
    hidden_classes_.set(static_cast<std::size_t>(number));
  }
}

void CloudFile::save(TextValues& state) const {
  for (const auto& [color, key] : range_keys) {
    if (ranges_.contains(color))
      state[key] = numbers_text(std::array{ranges_.at(color).min, ranges_.at(color).max});
  }
  std::vector<double> hidden;
  for (std::size_t i = 0; i < hidden_classes_.size(); ++i) {
    if (hidden_classes_[i]) hidden.push_back(static_cast<double>(i));
  }
  if (!hidden.empty()) state["hidden_classes"] = numbers_text(hidden);
  cutter_.save(state);
}

void CloudFile::reset() {
  ranges_.clear();
  hidden_classes_.reset();
  cutter_.clear();
}

FileFacts CloudFile::facts() const {
  const PointSurvey& survey = cloud_.survey();
  const bool is_loaded = cloud_.progress() == 1.0f;
  FileFacts facts{.size = fmt::format("{}{} points", is_loaded ? "" : "about ",
                                      count_text(is_loaded ? cloud_.size() : survey.estimated_count)),
                  .unit = survey.metres ? name_of_length(*survey.metres) : "",
                  .per_world_unit = survey.unit,
                  .latitude = survey.latitude,
                  .notes = survey.notes};
  // A unit without a name is given in metres.
  if (survey.metres && facts.unit.empty()) {
    facts.unit = "m";
    facts.per_world_unit *= *survey.metres;
  }
  // Reading the rest of the file may add notes.
  const std::vector<std::string> notes = source_->notes();
  facts.notes.insert(facts.notes.end(), notes.begin(), notes.end());
  return facts;
}

Camera CloudFile::first_camera() const {
  return {.yaw = 15.0f, .pitch = 32.0f, .field_of_view = 30.0f, .fill = 1.06f};
}

UpAxis CloudFile::up() const {
  return (shown_.up == 0 ? cloud_.survey().up_axis : shown_.up.value()) == 1 ? UpAxis::y : UpAxis::z;
}

CloudColor CloudFile::coloring() const {
  const PointSourceInfo& info = source_->info();
  const auto chosen = static_cast<CloudColor>(shown_.color.value());
  const bool is_in_file = chosen == CloudColor::height || (chosen == CloudColor::rgb && info.has_color) ||
                          (chosen == CloudColor::intensity && info.has_intensity) ||
                          (chosen == CloudColor::classification && info.has_classification);
  return is_in_file ? chosen : cloud_.survey().has_color ? CloudColor::rgb : CloudColor::height;
}

PointFilter CloudFile::filter() const {
  PointFilter filter = cutter_.filter();
  filter.hidden_classes = hidden_classes_;
  return filter;
}

void CloudFile::draw(Stage& stage) {
  Cloud view{.points = cloud_,
             .color = coloring(),
             .map = Colormap(shown_.map.value()),
             .point_size = shown_.point_size,
             .eye_dome = shown_.eye_dome,
             .filter = filter(),
             .opacity = opacity};
  if (ranges_.contains(view.color)) view.range = ranges_.at(view.color);
  stage.main.draw(view, view_options("cloud"));
}

std::optional<std::size_t> CloudFile::class_in_legend(const std::string& line) const {
  if (!visible || coloring() != CloudColor::classification) return std::nullopt;
  for (std::size_t i = 0; i < hidden_classes_.size(); ++i) {
    if (cloud_.classes()[i] && line == classification_name(static_cast<std::uint8_t>(i))) return i;
  }
  return std::nullopt;
}

void CloudFile::handle_input(Stage& stage) {
  cutter_.handle_input(stage);
  const Pointer pointer = stage.main.pointer();
  if (const std::optional<std::string> line =
          pointer.clicked ? stage.main.legend_at(pointer.pixel) : std::nullopt) {
    // Clouds share the legend. The first that has the class is switched, and the others follow it.
    for (const SceneFile* file : stage.files) {
      const auto* const first = dynamic_cast<const CloudFile*>(file);
      const std::optional<std::size_t> clicked =
          first != nullptr ? first->class_in_legend(*line) : std::nullopt;
      if (!clicked) continue;
      if (class_in_legend(*line))
        hidden_classes_[*clicked] = first->hidden_classes_[*clicked] != (first == this);
      break;
    }
  }
  exporter_.advance(filter());
}

void CloudFile::draw_panel() {
  parameters.draw({"color"});
  if (coloring() == CloudColor::height || coloring() == CloudColor::intensity) draw_range_rows();
  parameters.draw({"point_size", "eye_dome", "up"});
  if (cloud_.classes().count() > 1 || hidden_classes_.any()) draw_class_rows();
  cutter_.draw_panel(app.camera());
  exporter_.draw_panel();
  // A hidden file handles no input.
  if (!visible) exporter_.advance(filter());
}

void CloudFile::draw_range_rows() {
  parameters.draw({"map"});
  const PointSurvey& survey = cloud_.survey();
  const int axis = app.camera().up == UpAxis::y && app.camera().mode != CameraMode::flat ? 1 : 2;
  ValueRange bulk{survey.low_intensity, survey.high_intensity};
  if (coloring() == CloudColor::height) bulk = {survey.low[axis], survey.high[axis]};
  if (coloring() == CloudColor::height && survey.stretch[axis] < 0) std::swap(bulk.min, bulk.max);
  const bool is_set = ranges_.contains(coloring());
  ValueRange range = is_set ? ranges_.at(coloring()) : bulk;
  if (edit_range("range", "The values at the ends of the colour map.", range, bulk.max - bulk.min))
    ranges_[coloring()] = range;
  if (!is_set) return;
  widgets::row("", "");
  if (widgets::button("Fit the range", widgets::share_of_row(1))) ranges_.erase(coloring());
}

void CloudFile::draw_class_rows() {
  for (std::size_t i = 0, row = 0; i < hidden_classes_.size(); ++i) {
    if (!cloud_.classes()[i] && !hidden_classes_[i]) continue;
    widgets::row(row++ == 0 ? "classes" : "",
                 "Which classes are shown. A click on the legend switches them too.");
    bool is_shown = !hidden_classes_[i];
    if (ImGui::Checkbox(classification_name(static_cast<std::uint8_t>(i)).c_str(), &is_shown))
      hidden_classes_.flip(i);
  }
}

std::optional<Reading> CloudFile::read(const Pick& pick) const {
  const std::optional<PointRecord> point = cloud_.nearest(pick.position, filter());
  if (!point) return std::nullopt;
  std::string text = fmt::format("x {:.13g}   y {:.13g}   z {:.13g}", point->position.x, point->position.y,
                                 point->position.z);
  if (source_->info().has_intensity) text += fmt::format("   intensity {:.13g}", point->intensity);
  if (source_->info().has_classification) text += "   " + classification_name(point->classification);
  return Reading{cloud_.survey().to_world(point->position), text};
}

}  // namespace tandem::viewer
