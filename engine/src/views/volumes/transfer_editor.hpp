#pragma once

#include <optional>

#include <tandem/engine/transfer_function.hpp>

namespace tandem::engine {

/// The overlay's editor of one Volume's transfer function, and what the user has made with it.
class TransferEditor {
 public:
  /// The user's function, or the program's if they have made none since that last changed by the program's
  /// choice. A range that merely follows the data is no such choice, so `choice` is the function over a fixed
  /// range.
  const TransferFunction& resolve(TransferFunction programs, const TransferFunction& choice);
  /// Shows the stops over the histogram, with ImGui.
  void show(const Histogram& histogram, float scale);

 private:
  void show_buttons(const Histogram& histogram);
  void show_graph(const Histogram& histogram, float scale);
  void show_selected_stop();
  /// No further than its neighbours.
  void move_selected_stop(float value);
  const TransferFunction& current() const { return edited_ ? *edited_ : programs_; }
  TransferFunction& edit();

  TransferFunction programs_;
  TransferFunction choice_;
  std::optional<TransferFunction> edited_;
  std::size_t selected_ = 0;
  /// The values across the graph, which hold still during a drag.
  ValueRange axis_;
};

}  // namespace tandem::engine
