#pragma once

#include "bindings.hpp"

namespace tandem::python {

using HeldVolume = Owned<std::shared_ptr<const VolumeSource>>;
using HeldPoints = Owned<std::shared_ptr<const PointSource>>;

}  // namespace tandem::python
