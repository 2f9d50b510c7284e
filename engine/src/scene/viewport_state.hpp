#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <typeindex>
#include <vector>

#include "scene/canvas.hpp"
#include "scene/readouts.hpp"
#include "scene/view.hpp"

namespace tandem::engine {

/// One viewport: its camera, the views of the present frame, and what they keep between frames.
class ViewportState {
 public:
  struct PlacedView {
    std::shared_ptr<View> view;
    ViewMemory* memory = nullptr;
    DrawOptions options;
    bool is_built_in = true;
    /// How many views of its type and name were added before it.
    std::size_t place = 0;
  };

  /// Adds a view to the frame, with the memory of the view that had its name, or else its type and place, in
  /// the frame before.
  void add(PlacedView placed);
  /// Frees what the built-in views keep, which may still have the size of a larger picture.
  void free_view_memory();
  const std::vector<PlacedView>& views() const { return views_; }
  bool has_ordered_views() const { return has_ordered_views_; }
  bool has_text() const { return !corner_text.empty() || !title.empty(); }
  /// Sets `projection`, `scene` and `up`. Set `rect` first.
  void look_through(const Camera& aimed);
  /// Frees the memory of views that this frame lacks.
  void drop_unused_memory();
  /// Lets go of the frame's views, and so of their buffers.
  void end_frame();

  std::string name;
  /// The name of its camera.
  std::string camera;
  PixelRect rect;
  Projection projection;
  SceneSpace scene;
  UpAxis up = UpAxis::y;
  std::vector<LegendEntry> corner_text;
  /// Where the last frame drew its corner text, which is known only while it is drawn.
  mutable std::vector<DrawnLine> drawn_lines;
  std::string title;
  /// At most one for each label.
  std::vector<BarLayout> bar_layouts;
  Readouts readouts;

  /// The renderer fills in these two when it draws the frame: a context for each view, and the views' items,
  /// which refer to those contexts.
  std::vector<ViewContext> contexts;
  Items items;

 private:
  struct Memories {
    std::vector<std::unique_ptr<ViewMemory>> kept;
    std::size_t in_use = 0;
  };

  std::vector<PlacedView> views_;
  bool has_ordered_views_ = false;
  /// By type and name.
  std::map<std::pair<std::type_index, std::string>, Memories> memories_;
  std::set<std::string> names_in_use_;
};

}  // namespace tandem::engine
