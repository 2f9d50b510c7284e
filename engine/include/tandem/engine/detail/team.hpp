#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <tandem/engine/detail/message.hpp>
#include <tandem/engine/detail/packed_layer.hpp>
#include <tandem/engine/run.hpp>

namespace tandem::engine {

/// The occasion of an exchange that a member makes in place of its next one, if its budget has no room for
/// the picture in progress. Its message says why.
inline constexpr std::string_view no_room_occasion = "a picture that does not fit";

/// What that exchange throws in every member, so that all leave the picture at the same point.
struct NoRoomInTeam : Error {
  NoRoomInTeam(std::string resource, const std::string& message)
      : Error(ErrorCode::over_budget, std::move(resource), message) {}
};

/// The processes that draw one picture together, as each of them sees the rest. One *leads*: it has the
/// window, the input and the outputs, and decides when and how the others draw.
///
/// Every member makes the same calls in the same order, except for those that say otherwise. A call waits for
/// the others, and throws if they have made another.
class Team {
 public:
  virtual ~Team() = default;

  virtual bool leads() const = 0;

  /// Changes the options with which an App is made to this member's.
  virtual void adapt(AppOptions& options) = 0;
  /// Chooses this member's device in `options`, and calls `open`, which opens it.
  virtual void open_device(DeviceOptions& options, const std::function<const DeviceInfo&()>& open) = 0;

  /// Returns each member's message, the leader's first. `occasion` names the call in an error.
  virtual std::vector<std::string> exchange(std::string_view occasion, std::string_view message) = 0;
  /// Replaces the leader's layer with the combination of all members' layers, which has no second plane. The
  /// others get that too if it `is_for_all`, and are otherwise left with nothing of use.
  virtual void combine(const PackedLayer& layer, bool is_for_all) = 0;
  virtual void end_frame(const Device& device) = 0;
  /// Draws a section of the overlay. Only the leader calls it.
  virtual void draw_section() const = 0;

  // A member that fails calls these two by itself, and finishes its outputs between them.

  /// Shows why the run has failed, unless another member or an earlier call has shown a cause. `redacted` is
  /// for the leader's report.
  virtual void announce_failure(const std::string& program, const std::string& message,
                                const std::string& redacted, int exit_status) = 0;
  /// Ends the processes of all members, this one included.
  virtual void abort() = 0;

  /// Returns each member's value, the leader's first.
  template <class T>
  std::vector<T> gather(std::string_view occasion, const T& value) {
    std::vector<T> values;
    for (const std::string& message : exchange(occasion, to_message(value)))
      values.push_back(from_message<T>(message));
    return values;
  }
  /// Returns the leader's value.
  template <class T>
  T broadcast(std::string_view occasion, const T& value) {
    return from_message<T>(exchange(occasion, leads() ? to_message(value) : "").front());
  }
};

/// Does what tandem::run does, as a member of `team`, which may be null.
int run_in_team(const std::shared_ptr<Team>& team, const AppInfo& program, int argc, const char* const* argv,
                const std::function<void(App&)>& body);

}  // namespace tandem::engine
