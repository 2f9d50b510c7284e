#pragma once

#include <cstdint>
#include <span>

#include <tandem/engine/detail/packed_layer.hpp>

namespace tandem::cluster {

/// Combines the fragments of one pixel, of which there is at least one, into one. It may reorder them, and
/// the result does not depend on their order.
std::uint64_t merge_fragments(engine::PackedLayer::Kind kind, std::span<std::uint64_t> fragments);

}  // namespace tandem::cluster
