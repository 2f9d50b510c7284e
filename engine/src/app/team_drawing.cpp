#include "app/team_drawing.hpp"

#include <algorithm>
#include <deque>

#include <tandem/core/detail/make_error.hpp>
#include <tandem/engine/detail/team.hpp>

#include "scene/transfer_edits.hpp"

namespace tandem::engine {
namespace {

/// Stands for what the other members draw in a viewport.
class OthersView : public View {
 public:
  explicit OthersView(const std::optional<Bounds>& bounds) : bounds_(bounds) {}

  std::optional<Bounds> bounds(const ViewContext& /*context*/) override { return bounds_; }
  void add_items(const ViewContext& /*context*/, Items& /*items*/) override {}

 private:
  std::optional<Bounds> bounds_;
};

/// Where a viewport lies in the picture, and what it looks at.
struct ViewportAim {
  PixelRect rect;
  Projection projection;
  SceneSpace scene;
  UpAxis up = UpAxis::y;
};

ViewportAim aim_of(const ViewportState& viewport) {
  return {viewport.rect, viewport.projection, viewport.scene, viewport.up};
}

void set_aim(ViewportState& viewport, const ViewportAim& aim) {
  viewport.rect = aim.rect;
  viewport.projection = aim.projection;
  viewport.scene = aim.scene;
  viewport.up = aim.up;
}

using NamedAims = std::vector<std::pair<std::string, ViewportAim>>;
/// An order without viewports dismisses the others, and its flag then says whether the frame is the last.
using DrawingOrder = std::tuple<NamedAims, FrameSetup, TransferEdits, bool>;
constexpr std::string_view order_occasion = "the start of a picture";
constexpr std::string_view room_occasion = "the room that a picture leaves";

ViewportState* find_viewport(Renderer::ViewportList viewports, const std::string& name) {
  const auto found = std::ranges::find(viewports, name, &ViewportState::name);
  return found != viewports.end() ? *found : nullptr;
}

void take_edits(Renderer& renderer, Renderer::ViewportList viewports, const TransferEdits& edits) {
  if (renderer.transfer_edits() == edits) return;
  renderer.transfer_edits() = edits;
  // A view looks its edit up only once, unless it is made to forget it.
  for (ViewportState* viewport : viewports) {
    renderer.collect_items(*viewport);
    for (const EditableTransfer& transfer : viewport->items.transfers)
      transfer.memory->get<EditedTransfer>() = {};
  }
}

/// A member whose budget has no room for the picture takes the others out of it too.
void draw_together(Team& team, const std::function<void()>& draw) {
  try {
    draw();
  } catch (const NoRoomInTeam&) {
    throw;
  } catch (const Error& error) {
    if (error.code() == ErrorCode::over_budget) team.exchange(no_room_occasion, error.what());
    throw;
  }
}

/// Returns the NoRoomInTeam that has ended the picture, if one has.
std::exception_ptr draw_as_ordered(Team& team, Renderer& renderer, Renderer::ViewportList own,
                                   const NamedAims& aims) {
  std::deque<ViewportState> blanks;
  std::vector<ViewportState*> ordered;
  std::vector<ViewportAim> before;
  for (const auto& [name, aim] : aims) {
    ViewportState* const found = find_viewport(own, name);
    ordered.push_back(found != nullptr ? found : &blanks.emplace_back());
    before.push_back(aim_of(*ordered.back()));
    set_aim(*ordered.back(), aim);
  }
  std::exception_ptr refusal;
  try {
    draw_together(team, [&] { renderer.draw(ordered, Plots(), [] { return false; }); });
  } catch (const NoRoomInTeam&) {
    refusal = std::current_exception();
    // The leader decides whether to try a smaller picture.
    for (ViewportState* viewport : ordered) viewport->free_view_memory();
  }
  // The picture may have had another size than the frame, which the program goes on with.
  for (std::size_t i = 0; i < ordered.size(); ++i) set_aim(*ordered[i], before[i]);
  return refusal;
}

}  // namespace

bool TeamDrawing::leads() const { return team_.leads(); }

bool TeamDrawing::meet(Renderer::ViewportList viewports, bool is_last) {
  if (failure_) std::rethrow_exception(failure_);
  std::map<std::string, std::optional<Bounds>> own;
  for (const ViewportState* viewport : viewports) {
    if (!viewport->views().empty()) own[viewport->name] = renderer_.bounds(*viewport);
  }
  std::map<std::string, std::optional<Bounds>> all;
  for (const auto& [bounds, wants_end] : team_.gather("the end of a frame", std::pair(own, is_last))) {
    for (const auto& [name, box] : bounds) all[name] = united(all[name], box);
    is_last = is_last || wants_end;
  }
  for (const auto& [name, box] : all) {
    if (ViewportState* const viewport = find_viewport(viewports, name)) {
      viewport->add({.view = std::make_shared<OthersView>(box), .options = {.pickable = false}});
    } else if (leads()) {
      throw make_error(ErrorCode::invalid_argument, name,
                       "another process draws in the viewport '{}', which this one lacks. Add it to the "
                       "frame in all of them.",
                       name);
    }
  }
  return is_last;
}

void TeamDrawing::lead(Renderer::ViewportList viewports, const Plots& plots,
                       const std::function<bool()>& gives_up) {
  if (failure_) std::rethrow_exception(failure_);
  try {
    NamedAims aims;
    for (const ViewportState* viewport : viewports) aims.emplace_back(viewport->name, aim_of(*viewport));
    team_.broadcast(order_occasion, DrawingOrder(aims, renderer_.setup(), renderer_.transfer_edits(), false));
    draw_together(team_, [&] { renderer_.draw(viewports, plots, gives_up); });
    others_have_room_ = std::ranges::all_of(team_.gather(room_occasion, true), std::identity());
  } catch (const NoRoomInTeam&) {
    throw;
  } catch (...) {
    failure_ = std::current_exception();
    throw;
  }
}

void TeamDrawing::dismiss(bool is_last) {
  team_.broadcast(order_occasion, DrawingOrder(NamedAims(), FrameSetup(), TransferEdits(), is_last));
}

TeamDrawing::Dismissal TeamDrawing::follow(Renderer::ViewportList viewports,
                                           const std::function<bool()>& has_room) {
  for (std::exception_ptr refusal;;) {
    const auto [aims, setup, edits, is_last] = team_.broadcast(order_occasion, DrawingOrder());
    if (aims.empty()) return {is_last, refusal};
    renderer_.begin_frame(setup);
    take_edits(renderer_, viewports, edits);
    refusal = draw_as_ordered(team_, renderer_, viewports, aims);
    if (!refusal) team_.gather(room_occasion, has_room());
  }
}

}  // namespace tandem::engine
