#include "cloud/cloud_cut.hpp"

#include <imgui.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vector_relational.hpp>

#include <tandem/engine/widgets.hpp>

#include "cloud/number_rows.hpp"
#include "saved_values.hpp"

namespace tandem::viewer {
namespace {

const PointBounds uncut_box{glm::dvec3(-1e300), glm::dvec3(1e300)};
constexpr Color cutting_color = Color::hex(0xFFD23F);

bool cuts_anything(const PointBounds& box) { return box.min != uncut_box.min || box.max != uncut_box.max; }

int up_index(const Camera& camera) { return camera.up == UpAxis::y ? 1 : 2; }

glm::dvec3 vector_at(const std::vector<double>& numbers, std::size_t first) {
  return {numbers.at(first), numbers.at(first + 1), numbers.at(first + 2)};
}

std::string vectors_text(glm::dvec3 a, glm::dvec3 b) {
  return numbers_text(std::array{a.x, a.y, a.z, b.x, b.y, b.z});
}

// Looks without perspective, and leaves room for the legend and the colour bar.
void frame_in_parallel(Camera& camera, const Bounds& bounds, float aspect) {
  camera.parallel = true;
  const float fill = std::exchange(camera.fill, 0.97f);
  camera.fit(bounds, aspect);
  camera.fill = fill;
}

}  // namespace

CloudCutter::CloudCutter(const PointCloud& cloud, const TextValues& saved) : cloud_(cloud), box_(uncut_box) {
  if (const auto box = saved_numbers(saved, "cut_box", 6))
    box_ = {glm::min(vector_at(*box, 0), vector_at(*box, 3)),
            glm::max(vector_at(*box, 0), vector_at(*box, 3))};
  const auto ends = saved_numbers(saved, "slab_ends", 6);
  if (!ends) return;
  const auto normal = saved_numbers(saved, "slab_normal", 3);
  const auto thickness = saved_numbers(saved, "slab_thickness", 1);
  if (!normal || !thickness || !std::isnormal(glm::length(vector_at(*normal, 0))) || thickness->front() < 0) {
    throw Error(ErrorCode::file_format, "slab_ends",
                "the saved 'slab_ends' needs a 'slab_normal' that has a length, and a 'slab_thickness' of 0 "
                "or more.");
  }
  slab_ = {vector_at(*ends, 0), vector_at(*ends, 3), glm::normalize(vector_at(*normal, 0)),
           thickness->front()};
}

void CloudCutter::save(TextValues& state) const {
  if (cuts_anything(box_)) state["cut_box"] = vectors_text(box_.min, box_.max);
  if (!slab_) return;
  state["slab_ends"] = vectors_text(slab_->from, slab_->to);
  state["slab_normal"] = numbers_text(std::array{slab_->normal.x, slab_->normal.y, slab_->normal.z});
  state["slab_thickness"] = numbers_text(std::array{slab_->thickness});
}

void CloudCutter::clear() {
  box_ = uncut_box;
  slab_.reset();
  tool_ = Tool::none;
}

PointFilter CloudCutter::filter() const {
  PointFilter filter;
  if (cuts_anything(box_) && tool_ != Tool::box) filter.box = box_;
  if (slab_ && tool_ != Tool::slab) {
    const glm::dvec3 normal = slab_->normal * cloud_.survey().stretch;
    const double middle = glm::dot(normal, slab_->from);
    filter.slab = {normal, middle - slab_->thickness / 2, middle + slab_->thickness / 2};
  }
  return filter;
}

Bounds CloudCutter::bounds() const {
  const PointBounds& whole = cloud_.survey().bounds;
  const PointBounds cut = filter().box.value_or(uncut_box);
  const PointBounds box = cloud_.survey().box_in_world(
      {glm::clamp(cut.min, whole.min, whole.max), glm::clamp(cut.max, whole.min, whole.max)});
  return {box.min, box.max};
}

void CloudCutter::handle_input(Stage& stage) {
  Viewport& viewport = stage.main;
  aspect_ = static_cast<float>(viewport.size().x) / static_cast<float>(viewport.size().y);
  if (stage.is_measuring || stage.frame.key(Key::escape).pressed) tool_ = Tool::none;
  const Pointer pointer = viewport.pointer();
  if (tool_ == Tool::none || !pointer.active) drag_start_.reset();
  if (tool_ == Tool::none) return;
  viewport.text(tool_ == Tool::slab ? "Drag a line along the slab. Esc stops."
                                    : "Drag from one corner of the box to another. Esc stops.");
  if (pointer.left.pressed) {
    viewport.claim_drag();
    drag_start_ = viewport.position_at(pointer.pixel);
  }
  if (!drag_start_) return;
  const int up = up_index(viewport.camera());
  const glm::dvec3 from = *drag_start_;
  glm::dvec3 to = viewport.position_at(pointer.pixel);
  to[up] = from[up];
  draw_outline(viewport, from, to);
  if (!pointer.left.released) return;
  drag_start_.reset();
  if (pointer.clicked || from == to) return;
  if (std::exchange(tool_, Tool::none) == Tool::box) return cut_box(from, to, up);
  cut_slab(from, to, up);
  look_side_on(viewport.camera());
}

void CloudCutter::draw_outline(Viewport& viewport, glm::dvec3 from, glm::dvec3 to) const {
  if (tool_ == Tool::slab) return viewport.draw(Segment{.from = from, .to = to, .color = cutting_color});
  for (const glm::dvec3 corner : {glm::dvec3(from.x, to.y, to.z), glm::dvec3(to.x, from.y, from.z)}) {
    for (const glm::dvec3 end : {from, to})
      viewport.draw(Segment{.from = corner, .to = end, .color = cutting_color});
  }
}

void CloudCutter::cut_slab(glm::dvec3 from, glm::dvec3 to, int up) {
  const PointSurvey& survey = cloud_.survey();
  glm::dvec3 pole(0);
  pole[up] = 1;
  // At first it is thin, but has a few rows of points.
  const double thickness = std::max(glm::distance(from, to) * survey.unit / 50, 4 * survey.spacing);
  slab_ = {survey.from_world(from), survey.from_world(to), glm::normalize(glm::cross(pole, to - from)),
           slab_ ? slab_->thickness : thickness};
}

void CloudCutter::cut_box(glm::dvec3 from, glm::dvec3 to, int up) {
  PointBounds drawn;
  drawn.include(cloud_.survey().from_world(from));
  drawn.include(cloud_.survey().from_world(to));
  drawn.min[up] = box_.min[up];
  drawn.max[up] = box_.max[up];
  box_ = drawn;
}

void CloudCutter::take_up(Tool tool, Camera& camera) {
  tool_ = tool_ == tool ? Tool::none : tool;
  if (tool_ == Tool::none || (camera.parallel && camera.pitch == 90.0f && camera.yaw == 0.0f)) return;
  camera.look_from(StandardView::top);
  frame_in_parallel(camera, bounds(), aspect_);
}

// A slab is seen so that its line runs from left to right.
void CloudCutter::look_side_on(Camera& camera) const {
  camera.look_from(StandardView::front);
  Bounds seen = bounds();
  if (slab_) {
    const int up = up_index(camera);
    const glm::dvec3 normal = slab_->normal;
    camera.yaw = static_cast<float>(glm::degrees(std::atan2(-normal.x, up == 1 ? -normal.z : normal.y)));
    glm::dvec3 from = cloud_.survey().to_world(slab_->from);
    glm::dvec3 to = cloud_.survey().to_world(slab_->to);
    from[up] = seen.min[up];
    to[up] = seen.max[up];
    seen = {glm::min(from, to), glm::max(from, to)};
  }
  frame_in_parallel(camera, seen, aspect_);
}

void CloudCutter::draw_panel(Camera& camera) {
  widgets::row("cut", "Leaves only the points in an upright slab or in a box, which you draw from above.");
  const float width = widgets::share_of_row(2);
  if (widgets::button(tool_ == Tool::slab ? "Stop" : "Slab", width, "Slab")) take_up(Tool::slab, camera);
  ImGui::SameLine();
  if (widgets::button(tool_ == Tool::box ? "Stop" : "Box", width, "Box")) take_up(Tool::box, camera);
  if (slab_) draw_slab_rows(*slab_, camera);
  draw_box_rows();
  if (!slab_ && !cuts_anything(box_)) return;
  widgets::row("", "");
  if (widgets::button("Side on", width)) look_side_on(camera);
  ImGui::SameLine();
  if (widgets::button("Uncut", width)) clear();
}

void CloudCutter::draw_slab_rows(Slab& slab, Camera& camera) const {
  const PointSurvey& survey = cloud_.survey();
  widgets::row("thickness", "Of the slab. Drag the number, or double-click it to type.");
  ImGui::PushID("thickness");
  if (edit_number("##value", slab.thickness, glm::length((slab.to - slab.from) * survey.stretch) / 4))
    slab.thickness = std::max(slab.thickness, 0.0);
  ImGui::PopID();
  widgets::row("step", "Moves the slab by its thickness.");
  const float width = widgets::share_of_row(2);
  double steps = widgets::button("Nearer", width) ? -1 : 0;
  ImGui::SameLine();
  if (widgets::button("Farther", width)) steps = 1;
  const glm::dvec3 shift = steps * slab.thickness * slab.normal / survey.stretch;
  slab.from += shift;
  slab.to += shift;
  if (camera.pitch == 0.0f) camera.target += survey.to_world(shift);
}

void CloudCutter::draw_box_rows() {
  const PointBounds& surveyed = cloud_.survey().bounds;
  const PointBounds& whole = cloud_.progress() < 1.0f ? surveyed : cloud_.bounds();
  for (int axis = 0; axis < 3; ++axis) {
    double& low = box_.min[axis];
    double& high = box_.max[axis];
    const ValueRange before{low == uncut_box.min[axis] ? whole.min[axis] : low,
                            high == uncut_box.max[axis] ? whole.max[axis] : high};
    ValueRange range = before;
    if (!edit_range(std::string(1, "xyz"[axis]), "The sides of the box, in the file's coordinates.", range,
                    surveyed.max[axis] - surveyed.min[axis]))
      continue;
    // The other side stays, also while the first digits of a number are being typed.
    if (range.min != before.min) low = std::min(range.min, high);
    if (range.max != before.max) high = std::max(range.max, low);
  }
}

}  // namespace tandem::viewer
