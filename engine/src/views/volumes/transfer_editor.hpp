#pragma once

#include <optional>

#include <tandem/engine/transfer_function.hpp>
#include <tandem/io/detail/histogram.hpp>

#include "views/volumes/transfer_edits.hpp"

namespace tandem::engine {

/// The overlay's editor of one Volume's transfer function, and what the user has made with it.
class TransferEditor {
 public:
  /// What the user has made of the program's `choice`, which is a key of `edits`, or else `programs`.
  const TransferFunction& resolve(TransferFunction programs, const std::string& choice,
                                  const TransferEdits& edits);
  /// Shows the stops over the histogram, with ImGui, and keeps any change in `edits`.
  void show(const Histogram& histogram, float scale, TransferEdits& edits);

 private:
  void show_buttons(const Histogram& histogram);
  void show_graph(const Histogram& histogram, float scale);
  void show_selected_stop();
  /// No further than its neighbours.
  void move_selected_stop(double value);
  const TransferFunction& current() const { return edited_ ? *edited_ : programs_; }
  TransferFunction& edit();

  TransferFunction programs_;
  std::string choice_;
  /// Under which the edits have that choice.
  std::string key_;
  std::optional<TransferFunction> edited_;
  std::size_t selected_ = 0;
  /// The values across the graph, which hold still during a drag.
  ValueRange axis_;
};

}  // namespace tandem::engine
