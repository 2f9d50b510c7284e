#pragma once

#include <tandem/engine/transfer_function.hpp>
#include <tandem/io/detail/histogram.hpp>

namespace tandem::engine {

/// A preset, fitted to the values that `histogram` counts.
TransferFunction fit_preset(TransferPreset preset, const Histogram& histogram);

}  // namespace tandem::engine
