#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "scene/canvas.hpp"
#include "scene/pixels_around.hpp"
#include "scene/view.hpp"
#include "util/axis_ticks.hpp"
#include "views/common/numbered_edge.hpp"
#include "views/views.hpp"

namespace tandem::engine {
namespace {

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

/// The camera's side of the face of `box` that lies across `axis` at `place`: positive if it sees the face
/// from outside the box, negative from inside, and zero if it sees it edge-on or the box has no depth there.
double side_seen(const SceneSpace& scene, const Bounds& box, int axis, double place) {
  if (box.min[axis] == box.max[axis]) return 0.0;
  const double toward_eye = scene.projection.perspective ? scene.to_world(scene.projection.eye)[axis] - place
                                                         : glm::transpose(scene.projection.view)[2][axis];
  return place == box.max[axis] ? toward_eye : -toward_eye;
}

template <class Element>
Array shared_elements(const ViewContext& context, const std::string& name,
                      const std::vector<Element>& elements) {
  const std::size_t capacity = std::bit_ceil(std::max<std::size_t>(elements.size(), 24));
  const SharedBuffer<Element> buffer =
      context.memory.shared_buffer<Element>(context.bridge, name, capacity).first(elements.size());
  if (auto& written = context.memory.get<std::vector<Element>>(); written != elements) {
    buffer.write(elements);
    written = elements;
  }
  return buffer;
}

class AxesView : public View {
 public:
  explicit AxesView(Axes view) : view_(std::move(view)) {}

  std::optional<Bounds> bounds(const ViewContext&) override { return view_.bounds; }

  void add_items(const ViewContext& context, Items& items) override {
    box_.reset();
    items.preparations.push_back({[this, &context] {
      find_box(context);
      if (box_ && !context.projection.flat) prepare_lines(context);
    }});
    if (!context.projection.flat) {
      const auto draw_box = [this](GlScope& gl, LinePart part) {
        for (const LineDraw& item : line_items_.lines) item.draw(gl, part);
      };
      items.lines.push_back({.draw = draw_box, .has_cores = false});
    }
    const auto draw = [this, &context](Canvas& canvas, std::span<const ScreenRect> rooms) {
      // While a camera is being aimed, the preparation has not run.
      if (!box_ && rooms.empty()) find_box(context);
      if (!box_) return std::optional<AxesExtent>();
      return context.projection.flat ? draw_flat(context, canvas, rooms)
                                     : number_box(context, canvas, !rooms.empty());
    };
    items.annotations.push_back(
        {.draw = [draw](Canvas& canvas) { canvas.late().axes.emplace_back(draw); }, .needs_room = true});
  }

 private:
  void find_box(const ViewContext& context) { box_ = view_.bounds ? view_.bounds : context.scene_bounds(); }

  /// For an orbit camera the box is a Lines view, so that the data can hide it. Edges in front of the data
  /// are left out. Its items cannot join the frame's own, since the box is known only once kernels have run.
  void prepare_lines(const ViewContext& context) {
    constexpr Color edge_color{0.5f, 0.53f, 0.6f, 0.55f};
    constexpr Color grid_color{0.5f, 0.53f, 0.6f, 0.25f};
    std::vector<glm::dvec3> ends;
    for (int axis = 0; axis < 3; ++axis) {
      for (const BoxEdge& edge : edges_along(*box_, axis)) {
        const auto is_seen_from_outside = [&](int across) {
          return side_seen(context.scene, *box_, across, edge.from[across]) > 0.0;
        };
        if (is_seen_from_outside((axis + 1) % 3) && is_seen_from_outside((axis + 2) % 3)) continue;
        ends.insert(ends.end(), {edge.from, edge.to});
      }
    }
    Paint paint = edge_color;
    if (view_.grid) {
      std::vector<std::uint32_t> colors(ends.size(), edge_color.packed());
      for (int axis = 0; axis < 3; ++axis) add_grid_lines(context, axis, ends);
      colors.resize(ends.size(), grid_color.packed());
      paint = shared_elements(context, "Axes colours", colors);
    }
    // GL reads floats in place, whereas doubles must be staged by a kernel.
    const Array positions =
        context.scene.is_world()
            ? shared_elements(context, "Axes box", std::vector<glm::vec3>(ends.begin(), ends.end()))
            : shared_elements(context, "Axes box", ends);
    lines_ = make_backdrop(Lines{.positions = positions, .width = 1.0f, .color = paint});
    line_items_ = {};
    lines_->add_items(context, line_items_);
    for (const Preparation& item : line_items_.preparations) item.launch();
  }

  /// Adds a line across the far faces at each number of `axis`.
  void add_grid_lines(const ViewContext& context, int axis, std::vector<glm::dvec3>& ends) const {
    const std::optional<NumberedEdge> numbered = outer_edge(context, axis);
    if (!numbered) return;
    for (const int across : {(axis + 1) % 3, (axis + 2) % 3}) {
      for (const double face : {box_->min[across], box_->max[across]}) {
        const bool is_only_face = box_->min[across] == box_->max[across];
        if (!is_only_face && side_seen(context.scene, *box_, across, face) >= 0.0) continue;
        for (const Tick& tick : numbered->ticks) {
          if (tick.text.empty() || tick.share < 1e-3f || tick.share > 1.0f - 1e-3f) continue;
          for (glm::dvec3 end : {box_->min, box_->max}) {
            end[axis] = tick.value;
            end[across] = face;
            ends.push_back(end);
          }
        }
        if (is_only_face) break;
      }
    }
  }

  NumberedEdge numbered(int axis, ValueRange range, std::function<glm::vec2(float)> pixel_at,
                        glm::vec2 outward, float scale) const {
    const std::array ticks{&view_.x_ticks, &view_.y_ticks, &view_.z_ticks};
    const std::array titles{&view_.x, &view_.y, &view_.z};
    const glm::vec2 span = pixel_at(1.0f) - pixel_at(0.0f);
    return {std::move(pixel_at), outward, axis_ticks({range}, *ticks.at(axis), span, scale),
            *titles.at(axis)};
  }

  /// The edge along `axis` that carries the numbers. It is on the box's outline: at the bottom, or at the
  /// left if it is upright, and failing that on the opposite side. There is none if those edges are too
  /// short.
  std::optional<NumberedEdge> outer_edge(const ViewContext& context, int axis) const {
    const SceneSpace& scene = context.scene;
    std::vector<glm::vec2> corners;
    for (const BoxEdge& edge : edges_along(*box_, axis)) {
      for (const glm::dvec3 end : {edge.from, edge.to}) {
        if (const std::optional<glm::vec3> pixel = pixel_of(scene, end)) corners.emplace_back(*pixel);
      }
    }
    std::optional<BoxEdge> best;
    glm::vec2 best_outward{};
    for (const float side : {1.0f, -1.0f}) {
      for (const BoxEdge& edge : edges_along(*box_, axis)) {
        const std::optional<glm::vec3> from = pixel_of(scene, edge.from);
        const std::optional<glm::vec3> to = pixel_of(scene, edge.to);
        if (best || !from || !to || glm::distance(glm::vec2(*from), glm::vec2(*to)) < 40.0f * context.scale)
          continue;
        const glm::vec2 along = glm::normalize(glm::vec2(*to - *from));
        glm::vec2 outward(-along.y, along.x);
        outward *= (std::abs(along.x) > 0.35f ? outward.y < 0.0f : outward.x > 0.0f) ? -side : side;
        const auto is_beyond = [&](glm::vec2 corner) {
          return glm::dot(corner - glm::vec2(*from), outward) > 1.0f;
        };
        if (std::ranges::any_of(corners, is_beyond)) continue;
        best = edge;
        best_outward = outward;
      }
    }
    if (!best) return std::nullopt;
    const auto pixel_at = [&scene, edge = *best](float share) {
      return glm::vec2(
          pixel_of(scene, glm::mix(edge.from, edge.to, double{share})).value_or(glm::vec3(0.0f)));
    };
    return numbered(axis, {box_->min[axis], box_->max[axis]}, pixel_at, best_outward, context.scale);
  }

  std::optional<AxesExtent> number_box(const ViewContext& context, Canvas& canvas,
                                       bool keeps_to_canvas) const {
    std::vector<ScreenRect> taken;
    for (int axis = 0; axis < 3; ++axis) {
      if (const auto edge = outer_edge(context, axis)) edge->draw(canvas, taken, keeps_to_canvas);
    }
    const std::optional<ScreenRect> box = pixels_around(context.scene, *box_);
    return box ? std::optional(extent_of(*box, taken, false)) : std::nullopt;
  }

  /// Draws the axes of a flat viewport around the part of the box that is in sight, so that they stay visible
  /// however far the camera zooms in.
  std::optional<AxesExtent> draw_flat(const ViewContext& context, Canvas& canvas,
                                      std::span<const ScreenRect> rooms) const {
    const SceneSpace& scene = context.scene;
    const glm::dvec2 origin = scene.to_world(scene.projection.ray({0.0f, 0.0f}).origin);
    const glm::dvec2 step = scene.pixel_size_at_target() * glm::dvec2(1.0, -scene.projection.view[1][1]);
    // The box's values at the bottom left of the picture, and at the top right.
    const glm::dvec2 first(box_->min.x, step.y > 0.0 ? box_->max.y : box_->min.y);
    const glm::dvec2 last(box_->max.x, step.y > 0.0 ? box_->min.y : box_->max.y);
    const auto pixel = [&](double x, double y) {
      return glm::vec2(glm::clamp((glm::dvec2(x, y) - origin) / step, -1e7, 1e7));
    };
    const ScreenRect whole{pixel(first.x, last.y), pixel(last.x, first.y)};
    const auto edge_of = [&](const ScreenRect& rect, int axis) {
      const glm::vec2 start(rect.min.x, rect.max.y);
      const glm::vec2 end = axis == 0 ? rect.max : rect.min;
      const auto value = [&](glm::vec2 at, glm::vec2 uncut, double exact) {
        const bool is_exact = at[axis] == uncut[axis];
        return is_exact ? exact : origin[axis] + at[axis] * step[axis];
      };
      return numbered(
          axis,
          {value(start, {whole.min.x, whole.max.y}, first[axis]),
           value(end, {whole.max.x, whole.min.y}, last[axis])},
          [=](float share) { return start + share * (end - start); },
          axis == 0 ? glm::vec2(0, 1) : glm::vec2(-1, 0), context.scale);
    };

    ScreenRect shown = whole;
    if (!rooms.empty()) {
      // Of the rooms, this takes the one that shows most of the box once the numbers have their margins.
      shown = {};
      for (ScreenRect room : rooms) {
        const ScreenRect seen = whole.within(room);
        if (seen.is_empty()) continue;
        room.cut(Edge::bottom, edge_of(seen, 0).reach(canvas) + 2.0f * context.scale);
        room.cut(Edge::left, edge_of(seen, 1).reach(canvas) + 2.0f * context.scale);
        if (whole.within(room).area() > shown.area()) shown = whole.within(room);
      }
    }
    if (shown.is_empty()) return std::nullopt;
    std::vector<ScreenRect> taken;
    for (int axis = 0; axis < 2; ++axis) {
      const NumberedEdge edge = edge_of(shown, axis);
      for (const Tick& tick : edge.ticks) {
        const glm::vec2 at = edge.pixel_at(std::clamp(tick.share, 0.0f, 1.0f));
        if (view_.grid && !tick.text.empty())
          canvas.line(at, at - edge.outward * shown.size(), canvas.ink(0.3f));
      }
      edge.draw(canvas, taken, !rooms.empty());
    }
    canvas.outline(shown, canvas.ink());
    return extent_of(shown, taken, true);
  }

  static AxesExtent extent_of(const ScreenRect& box, const std::vector<ScreenRect>& texts, bool is_flat) {
    AxesExtent extent{box, box, is_flat};
    for (const ScreenRect& text : texts) extent.with_text = extent.with_text.with(text);
    return extent;
  }

  Axes view_;
  std::optional<Bounds> box_;
  std::shared_ptr<View> lines_;
  Items line_items_;
};

}  // namespace

std::shared_ptr<View> make_view(const Axes& view) {
  check_ticks(view.x_ticks, "Axes::x_ticks");
  check_ticks(view.y_ticks, "Axes::y_ticks");
  check_ticks(view.z_ticks, "Axes::z_ticks");
  return std::make_shared<AxesView>(view);
}

}  // namespace tandem::engine
