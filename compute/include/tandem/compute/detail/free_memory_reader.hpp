#pragma once

#include <functional>
#include <optional>

#include <tandem/core/bytes.hpp>

namespace tandem::detail {

/// Asks the driver how much of the card's memory is free; nothing if it cannot say.
using FreeMemoryReader = std::function<std::optional<Bytes>()>;

}  // namespace tandem::detail
