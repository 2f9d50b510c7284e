#include "views/common/staging.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "gpu/launch_memo.hpp"
#include "gpu/value_colors.hpp"
#include "util/internals.hpp"

namespace tandem::engine {
namespace {

constexpr std::size_t staging_group = 64;
/// The least GL_MAX_VERTEX_ATTRIB_STRIDE that a driver may have.
constexpr std::uint32_t longest_stride = 2048;

/// A shared buffer of `length` words that the view keeps under `name`. Its memory has room to spare when the
/// length changes, up to `most`, so that a count which grows in every frame seldom allocates.
UntypedSharedBuffer staging_buffer(const ViewContext& context, const std::string& name, std::size_t length,
                                   std::size_t most) {
  const SharedBuffer<float>& kept = context.memory.get<SharedBuffer<float>>(name);
  std::size_t capacity = kept ? kept.size() : length;
  if (capacity < length || capacity > std::min(3 * length, most))
    capacity = std::min(length + length / 2, most);
  return context.memory.shared_buffer<float>(context.bridge, name, capacity).first(length).untyped();
}

bool is_staged_as_floats(StageAs form, const ElementLayout& layout) {
  return (form != StageAs::colors && form != StageAs::indices) || layout.format == FORMAT_F32;
}

/// Whether these are values on a scale that is not linear, which shaders leave to kernels.
bool is_spaced(const StageRequest& request) {
  return request.form == StageAs::values && request.scale.kind != Scale::Kind::linear;
}

}  // namespace

bool is_read_in_place(const StageRequest& request) {
  const auto& [array, form, range, scale] = request;
  const ArrayStorage& storage = storage_of(array);
  const ElementLayout layout = layout_of(array);
  const bool readable = is_staged_as_floats(form, layout)
                            ? layout.format == FORMAT_F32
                            : form == StageAs::colors || layout.stride == storage.element.bytes;
  return storage.is_shared && readable && !is_spaced(request) && layout.stride % 4 == 0 &&
         layout.offset % 4 == 0 && layout.stride <= longest_stride;
}

StagedArray stage(const ViewContext& context, const StageRequest& request, const std::string& role,
                  std::size_t needed) {
  const auto& [array, form, range, scale] = request;
  needed = std::min(needed, array.size());
  if (needed == 0) return {};
  const ArrayStorage& storage = storage_of(array);
  Placement rescale = form == StageAs::positions ? context.scene.placement() : no_placement;
  if (form == StageAs::values) rescale.axis[0] = make_rescale(range);

  const ElementLayout layout = layout_of(array);
  if (is_read_in_place(request)) return {storage.parts.front().data, layout, array.size(), rescale};

  const bool as_floats = is_staged_as_floats(form, layout);
  const bool rescales = is_spaced(request) ||
                        (is_wide(layout.format) && (form == StageAs::positions || form == StageAs::values));
  std::uint32_t words = form == StageAs::colors && !as_floats ? 1 : layout.components;
  if (rescales) words = form == StageAs::values ? 1 : std::min(words, 3U);
  const UntypedSharedBuffer copy =
      staging_buffer(context, role + " for drawing", needed * words, array.size() * words);
  std::vector<KernelCall> calls;
  for (const ArrayPart& part : storage.parts) {
    if (part.first >= needed) break;
    const std::size_t length = std::min(part.size, needed - part.first);
    // If one launch writes the whole copy, its old contents need not be transferred to the kernel.
    const Arg out = length == needed ? overwrite(copy) : Arg(copy);
    const auto gather = [&](std::string_view kernel, const auto&... more) {
      calls.push_back({"arrays/staging.cl",
                       kernel,
                       Range(length).padded_to_groups_of(staging_group),
                       {part.data, layout, length, part.first, out, more...}});
    };
    if (rescales && form == StageAs::values) {
      gather("gather_values", make_to_map(range, scale));
    } else if (rescales) {
      gather("gather_positions", rescale);
    } else if (as_floats) {
      gather("gather_floats");
    } else {
      gather("gather_words", words);
    }
  }
  context.memory.get<LaunchMemo>(role).run(context.toolkit, calls);
  if (rescales) std::fill_n(rescale.axis, words, no_rescale);
  return {copy, {4 * words, 0, as_floats ? FORMAT_F32 : FORMAT_U32, words}, needed, rescale};
}

Arg stage_bytes(const ViewContext& context, const Array& array, const std::string& role) {
  const ArrayStorage& storage = storage_of(array);
  const std::size_t words = std::max<std::size_t>((storage.size * storage.stride + 3) / 4, 1);
  const UntypedSharedBuffer copy = staging_buffer(context, role + " for drawing", words, words);
  std::vector<KernelCall> calls;
  for (const ArrayPart& part : storage.parts) {
    const Bytes bytes = part.size * storage.stride;
    calls.push_back({"arrays/staging.cl",
                     "gather_bytes",
                     Range((bytes + 3) / 4).padded_to_groups_of(staging_group),
                     {part.data, bytes, part.first * storage.stride,
                      bytes == copy.bytes() ? overwrite(copy) : Arg(copy)}});
  }
  context.memory.get<LaunchMemo>(role).run(context.toolkit, calls);
  return copy;
}

glm::dvec4 fetch_element(const ViewContext& context, const Array& array, std::size_t index) {
  const auto part = std::ranges::find_if(storage_of(array).parts,
                                         [&](const ArrayPart& p) { return index < p.first + p.size; });
  const ElementLayout layout = layout_of(array);
  const Buffer<std::uint64_t> fetched = context.device.buffer<std::uint64_t>("picked element", 4);
  context.toolkit.kernel("arrays/pick.cl", "fetch_element")
      .run(1, part->data, layout, index - part->first, overwrite(fetched));
  const std::vector<std::uint64_t> bits = fetched.read();
  glm::dvec4 element;
  for (int c = 0; c < 4; ++c) {
    element[c] = is_wide(layout.format) ? std::bit_cast<double>(bits[c])
                                        : std::bit_cast<float>(static_cast<std::uint32_t>(bits[c]));
  }
  return element;
}

double fetch_value(const ViewContext& context, const Array& array, std::size_t index) {
  const glm::dvec4 element = fetch_element(context, array, index);
  if (layout_of(array).components == 1) return element.x;
  return std::hypot(std::hypot(element.x, element.y), std::hypot(element.z, element.w));
}

}  // namespace tandem::engine
