#pragma once

#include <span>

#include <tandem/io/detail/histogram.hpp>

#include <tandem/engine/items.hpp>
#include "scene/transfer_edits.hpp"

namespace tandem::engine {

/// The overlay's widgets for one Volume's transfer function.
class TransferEditor {
 public:
  /// Shows the stops over the histogram, on an axis with this `spacing`, and saves any change in `edits`.
  void show(EditedTransfer& transfer, const Histogram& histogram, Scale spacing, float scale,
            TransferEdits& edits);

 private:
  void show_buttons(const Histogram& histogram);
  void show_graph(const Histogram& histogram, Scale spacing, float scale);
  void show_selected_stop();
  /// Moves it to `value`, but not past its neighbours.
  void move_selected_stop(double value);
  const TransferFunction& current() const { return transfer_->current(); }
  TransferFunction& edit() { return transfer_->edit(); }

  /// Valid during `show`.
  EditedTransfer* transfer_ = nullptr;
  std::size_t selected_ = 0;
  /// The values across the graph, which hold still during a drag.
  ValueRange axis_;
};

/// Shows a collapsing section with an editor for each of `transfers`.
void draw_transfer_editors(std::span<const EditableTransfer> transfers, float scale, TransferEdits& edits);

}  // namespace tandem::engine
