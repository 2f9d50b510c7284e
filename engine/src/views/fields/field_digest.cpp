#include "views/fields/field_digest.hpp"

#include <glm/common.hpp>

#include "gpu/elements.hpp"
#include "gpu/launch_memo.hpp"
#include "gpu/toolkit.hpp"
#include "gpu/value_colors.hpp"
#include "util/internals.hpp"
#include "views/fields/field_plane.hpp"

namespace tandem::engine {

std::optional<FieldDigest> digest_field(const ViewContext& context, const Field& field, ValueRange range,
                                        Scale scale, bool combine_cells) {
  // A work item sums one block, so even a distant Field keeps this many each way.
  constexpr int fewest_blocks = 256;
  // The summaries keep their buffer while a moving camera changes their number a little.
  constexpr std::size_t capacity_step = 16384;

  const FieldPlane plane(field, context.scene);
  const glm::ivec2 block(glm::max(
      glm::min(glm::round(plane.least_cells_per_pixel()), glm::dvec2(field.size / fewest_blocks)), 1.0));
  const auto [low, high] = plane.shown_places();
  // Pixels at the viewport's edge also read the blocks just beyond it.
  const glm::ivec2 first = glm::max(glm::ivec2(low) / block - 2, 0) * block;
  const glm::ivec2 end = glm::min((glm::ivec2(high) / block + 3) * block, field.size);
  if (block == glm::ivec2(1) && end - first == field.size) return std::nullopt;

  FieldDigest digest{.part = field, .block = block, .blocks = (end - first - 1) / block + 1};
  digest.part.size = end - first;
  digest.part.origin +=
      field.x_step * static_cast<double>(first.x) + field.y_step * static_cast<double>(first.y);
  const std::size_t count = static_cast<std::size_t>(digest.blocks.x) * digest.blocks.y;
  const std::string name = "Field digest";
  digest.summaries = context.memory.shared_buffer<glm::vec4>(context.bridge, name,
                                                             (count / capacity_step + 1) * capacity_step);

  std::vector<KernelCall> calls;
  for (const ArrayPart& chunk : storage_of(field.values).parts) {
    const glm::ivec2 rows(chunk.first / field.size.x, (chunk.first + chunk.size) / field.size.x);
    if (rows.y <= first.y || rows.x >= end.y) continue;
    const glm::ivec2 block_rows =
        (glm::clamp(rows - glm::ivec2(0, 1), first.y, end.y - 1) - first.y) / block.y;
    calls.push_back({"fields/digest.cl",
                     "digest_rows",
                     Range(digest.blocks.x, block_rows.y - block_rows.x + 1).padded_to_groups_of(64, 1),
                     {chunk.data, layout_of(field.values), field.size.x, rows, first, end, block,
                      block_rows.x, combine_cells ? 1 : 0, make_to_map(range, scale), digest.summaries}});
  }
  context.memory.get<LaunchMemo>(name).run(context.toolkit, calls);
  return digest;
}

}  // namespace tandem::engine
