#include <algorithm>
#include <array>
#include <limits>
#include <vector>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "scene/canvas.hpp"
#include "scene/view.hpp"
#include "util/ticks.hpp"
#include "views/views.hpp"

namespace tandem::engine {
namespace {

constexpr int most_axis_steps = 12;

/// An edge in world coordinates.
struct BoxEdge {
  glm::dvec3 from;
  glm::dvec3 to;
};

/// The four edges of a box that run along `axis`, each from low to high.
std::array<BoxEdge, 4> edges_along(const Bounds& box, int axis) {
  std::array<BoxEdge, 4> edges{};
  for (int i = 0; i < 4; ++i) {
    glm::dvec3 from = box.min;
    if ((i & 1) != 0) from[(axis + 1) % 3] = box.max[(axis + 1) % 3];
    if ((i & 2) != 0) from[(axis + 2) % 3] = box.max[(axis + 2) % 3];
    glm::dvec3 to = from;
    to[axis] = box.max[axis];
    edges.at(i) = {from, to};
  }
  return edges;
}

std::optional<glm::vec3> pixel_of(const SceneSpace& scene, glm::dvec3 point) {
  return scene.projection.project(scene.from_world(point));
}

/// The anchor that puts text on the `outward` side of a point.
glm::vec2 anchor_facing(glm::vec2 outward) { return 0.5f - 0.5f * glm::clamp(1.5f * outward, -1.0f, 1.0f); }

template <class Point>
Array shared_ends(const ViewContext& context, const std::vector<Point>& ends) {
  const SharedBuffer<Point> buffer =
      context.memory.shared_buffer<Point>(context.bridge, "Axes box", 24).first(ends.size());
  if (auto& written = context.memory.get<std::vector<Point>>(); written != ends) {
    buffer.write(ends);
    written = ends;
  }
  return buffer;
}

class AxesView : public View {
 public:
  explicit AxesView(Axes view) : view_(std::move(view)) {}

  std::optional<Bounds> bounds(const ViewContext&) override { return view_.bounds; }

  void add_items(const ViewContext& context, Items& items) override {
    items.preparations.push_back({[this, &context] {
      box_ = view_.bounds ? view_.bounds : context.scene_bounds();
      if (box_ && context.projection.perspective) prepare_lines(context);
    }});
    if (context.projection.perspective) {
      const auto draw = [this](GlScope& gl, LinePart part) {
        for (const LineDraw& item : line_items_.lines) item.draw(gl, part);
      };
      items.lines.push_back({.draw = draw, .has_cores = false});
    }
    items.annotations.push_back({[this, &context](Canvas& canvas) { annotate(context, canvas); }});
  }

 private:
  /// In perspective the box is a Lines view, so that the data can hide it. Edges in front of the data are
  /// left out. Its items cannot join the frame's own, since the box is known only once kernels have run.
  void prepare_lines(const ViewContext& context) {
    const glm::dvec3 eye = context.scene.to_world(context.scene.projection.eye);
    std::vector<glm::dvec3> ends;
    for (int axis = 0; axis < 3; ++axis) {
      for (const BoxEdge& edge : edges_along(*box_, axis)) {
        const auto is_seen_from_outside = [&](int across) {
          if (box_->min[across] == box_->max[across]) return false;
          return edge.from[across] == box_->max[across] ? eye[across] > box_->max[across]
                                                        : eye[across] < box_->min[across];
        };
        if (is_seen_from_outside((axis + 1) % 3) && is_seen_from_outside((axis + 2) % 3)) continue;
        ends.insert(ends.end(), {edge.from, edge.to});
      }
    }
    // GL reads floats in place, whereas doubles must be staged by a kernel.
    const Array positions = context.scene.is_world()
                                ? shared_ends(context, std::vector<glm::vec3>(ends.begin(), ends.end()))
                                : shared_ends(context, ends);
    lines_ =
        make_backdrop(Lines{.positions = positions, .width = 1.0f, .color = Color{0.5f, 0.53f, 0.6f, 0.55f}});
    line_items_ = {};
    lines_->add_items(context, line_items_);
    for (const Preparation& item : line_items_.preparations) item.launch();
  }

  void annotate(const ViewContext& context, Canvas& canvas) const {
    if (!box_) return;
    if (context.projection.perspective) {
      for (int axis = 0; axis < 3; ++axis) number_outer_edge(context.scene, canvas, axis);
    } else {
      frame_visible_part(context.scene, canvas);
    }
  }

  /// Draws ticks along one of the edges that run along `axis`: the lowest one on the screen, or the leftmost
  /// if they are upright.
  void number_outer_edge(const SceneSpace& scene, Canvas& canvas, int axis) const {
    const std::optional<glm::vec3> centre = pixel_of(scene, (box_->min + box_->max) / 2.0);
    std::optional<BoxEdge> best;
    glm::vec2 best_outward{};
    float best_distance = std::numeric_limits<float>::lowest();
    for (const BoxEdge& edge : edges_along(*box_, axis)) {
      const std::optional<glm::vec3> from = pixel_of(scene, edge.from);
      const std::optional<glm::vec3> to = pixel_of(scene, edge.to);
      if (!centre || !from || !to || glm::distance(glm::vec2(*from), glm::vec2(*to)) < 40.0f * canvas.scale())
        continue;
      const glm::vec2 along = glm::normalize(glm::vec2(*to - *from));
      glm::vec2 outward(-along.y, along.x);
      if (std::abs(along.x) > 0.35f ? outward.y < 0.0f : outward.x > 0.0f) outward = -outward;
      const float distance = glm::dot(glm::vec2(*from - *centre), outward);
      if (distance <= best_distance) continue;
      best = edge;
      best_outward = outward;
      best_distance = distance;
    }
    if (best) number_edge(scene, canvas, axis, *best, best_outward);
  }

  /// Draws the axes of a flat viewport around the part of the box that is in sight, so that they stay visible
  /// however far the camera zooms in.
  void frame_visible_part(const SceneSpace& scene, Canvas& canvas) const {
    const auto under = [&](glm::vec2 pixel) { return scene.to_world(scene.projection.ray(pixel).origin); };
    glm::vec2 margin = glm::vec2(72.0f, 48.0f) * canvas.scale();
    // The margin must hold the widest number, since one that is cut off would read as another.
    for (const Tick& tick : ticks_between(under(canvas.size()).y, under({0.0f, 0.0f}).y, most_axis_steps))
      margin.x = std::max(margin.x, canvas.measure(tick.text).x + 28.0f * canvas.scale());
    const glm::dvec3 corner = under({canvas.left() + margin.x, canvas.size().y - margin.y});
    const glm::dvec2 low = glm::max(box_->min, corner);
    const glm::dvec2 high = glm::min(box_->max, under({canvas.size().x, 0.0f}));
    if (low.x >= high.x || low.y >= high.y) return;
    const Bounds visible{{low, corner.z}, {high, corner.z}};
    for (int axis = 0; axis < 2; ++axis) {
      for (const BoxEdge& edge : edges_along(visible, axis)) {
        canvas.line(pixel_of(scene, edge.from).value(), pixel_of(scene, edge.to).value(), canvas.ink(0.25f));
      }
      number_edge(scene, canvas, axis, edges_along(visible, axis).front(),
                  axis == 0 ? glm::vec2(0, 1) : glm::vec2(-1, 0));
    }
  }

  /// Both ends of the edge must be in front of the camera.
  void number_edge(const SceneSpace& scene, Canvas& canvas, int axis, const BoxEdge& edge,
                   glm::vec2 outward) const {
    const auto pixel_at = [&](float share) {
      return glm::vec2(pixel_of(scene, glm::mix(edge.from, edge.to, std::clamp<double>(share, 0.0, 1.0)))
                           .value_or(glm::vec3(0.0f)));
    };
    const float unit = canvas.scale();
    const float steps =
        std::min(glm::distance(pixel_at(0.0f), pixel_at(1.0f)) / (70.0f * unit), float{most_axis_steps});
    float numbers_reach = 0.0f;
    for (const Tick& tick : ticks_within({edge.from[axis], edge.to[axis]}, static_cast<int>(steps))) {
      const glm::vec2 at = pixel_at(tick.share);
      canvas.line(at, at + 5.0f * unit * outward, canvas.ink(0.6f));
      canvas.text(tick.text, at + 8.0f * unit * outward, anchor_facing(outward), canvas.ink(0.75f));
      numbers_reach = std::max(numbers_reach, glm::dot(canvas.measure(tick.text), glm::abs(outward)));
    }
    const std::array<const std::string*, 3> titles{&view_.x, &view_.y, &view_.z};
    canvas.text(*titles.at(axis), pixel_at(0.5f) + (14.0f * unit + numbers_reach) * outward,
                anchor_facing(outward), canvas.ink());
  }

  Axes view_;
  std::optional<Bounds> box_;
  std::shared_ptr<View> lines_;
  Items line_items_;
};

}  // namespace

std::shared_ptr<View> make_view(const Axes& view) { return std::make_shared<AxesView>(view); }

}  // namespace tandem::engine
