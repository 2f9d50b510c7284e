#pragma once

#include <optional>

#include <tandem/engine/views.hpp>

#include "scene/view.hpp"

namespace tandem::engine {

/// The part of a Field that a viewport shows, in blocks of about a pixel. It takes memory in proportion to
/// the picture, however large the Field is, and is the same however the Field's array is cut.
struct FieldDigest {
  /// The Field, cut down to that part.
  Field part;
  /// How many of the part's cells a block spans.
  glm::ivec2 block{1};
  glm::ivec2 blocks{1};
  /// One for each block, as field_cells.glsl defines them.
  SharedBuffer<glm::vec4> summaries;
};

/// Digests a Field whose `values` are in chunks of whole rows, unless the viewport shows each of its cells.
/// If it does not `combine_cells`, a block stands for the cell in its middle.
std::optional<FieldDigest> digest_field(const ViewContext& context, const Field& field, ValueRange range,
                                        Scale scale, bool combine_cells);

}  // namespace tandem::engine
