#pragma once

#include <exception>
#include <span>

#include "render/renderer.hpp"

namespace tandem::engine {

/// Has the members of a Team draw in step. The leader aims the cameras, and decides how often and at what
/// size a frame is drawn, just as it would alone. The others follow its orders.
///
/// All call `meet` once their views are added. The leader then calls `lead` for each picture, and last
/// `dismiss`, while the others are in `follow`.
class TeamDrawing {
 public:
  /// Both must outlive it.
  TeamDrawing(Team& team, Renderer& renderer) : team_(team), renderer_(renderer) {}

  bool leads() const;
  /// Adds a view to each viewport that other members draw in, which has their bounds. Returns whether the
  /// frame `is_last` for any member.
  bool meet(Renderer::ViewportList viewports, bool is_last);
  /// Does what Renderer::draw does, with the others. After NoRoomInTeam, they await the next order.
  void lead(Renderer::ViewportList viewports, const Plots& plots, const std::function<bool()>& gives_up);
  void dismiss(bool is_last);
  /// Whether the last picture has left each of the others room for its own launches.
  bool others_have_room() const { return others_have_room_; }

  struct Dismissal {
    /// What the leader has passed to `dismiss`.
    bool is_last = false;
    /// The NoRoomInTeam that ended the last picture, if one did.
    std::exception_ptr refusal;
  };
  /// `has_room` is asked after each picture, for `others_have_room`.
  Dismissal follow(Renderer::ViewportList viewports, const std::function<bool()>& has_room);

 private:
  Team& team_;
  Renderer& renderer_;
  /// A picture that fails otherwise leaves the others in the middle of it, so no other can follow.
  std::exception_ptr failure_;
  bool others_have_room_ = true;
};

}  // namespace tandem::engine
