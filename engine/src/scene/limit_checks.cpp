#include "scene/limit_checks.hpp"

#include <fmt/format.h>

#include "gpu/elements.hpp"
#include "gpu/toolkit.hpp"
#include "scene/view.hpp"
#include "util/internals.hpp"

namespace tandem::engine {
namespace {

/// The two words in which limits.cl reports. They are never cleared, because the first fault ends the run.
Buffer<std::uint32_t> findings(const ViewContext& context, const std::string& name) {
  auto& found = context.memory.get<Buffer<std::uint32_t>>(name);
  if (!found) found = context.device.buffer<std::uint32_t>(name, 2);
  return found;
}

std::int64_t as_written(std::uint32_t bits, ScalarFormat format) {
  return format == FORMAT_I32 ? std::int64_t{static_cast<std::int32_t>(bits)} : std::int64_t{bits};
}

}  // namespace

void LimitChecks::check_count(const ViewContext& context, const std::string& view, const Count& count,
                              std::size_t capacity) {
  if (!Internals::device_count(count)) return;
  const Buffer<std::uint32_t> found = findings(context, view + " count check");
  context.toolkit.kernel("arrays/limits.cl", "check_count").run(1, device_count_arg(count), capacity, found);
  const auto error = [view, capacity, name = Internals::device_count(count).name(),
                      format = layout_of(Internals::device_count(count)).format](std::uint32_t bits) {
    return Error(
        ErrorCode::invalid_argument, name,
        fmt::format("the count in '{}' is {}, but the buffers of its {} hold {}. Make them larger, or have "
                    "a kernel limit the count.",
                    name, as_written(bits, format), view, capacity));
  };
  pending_.push_back({found.read_async(), error});
}

void LimitChecks::check_indices(const ViewContext& context, const std::string& view, const Array& indices,
                                const Arg& packed, std::size_t length, const Count& count,
                                const Array& positions) {
  if (length == 0) return;
  constexpr std::size_t per_item = 16;
  const Buffer<std::uint32_t> found = findings(context, view + " index check");
  // The launch has whole groups, because the work items of a group take turns along one run of indices.
  context.toolkit.kernel("arrays/limits.cl", "check_indices")
      .run(Range((length + per_item - 1) / per_item).padded_to_groups_of(64), packed, length,
           device_count_arg(count), positions.size(), found);
  const auto error = [view, name = indices.name(), format = layout_of(indices).format,
                      target = positions.name(), size = positions.size()](std::uint32_t bits) {
    return Error(
        ErrorCode::invalid_argument, name,
        fmt::format("'{}' has the index {}, but '{}' holds {} positions. {}::indices count from 0; if only "
                    "the first of them are in use, set {}::count.",
                    name, as_written(bits, format), target, size, view, view));
  };
  pending_.push_back({found.read_async(), error});
}

void LimitChecks::look_at_oldest() {
  const Pending oldest = std::move(pending_.front());
  pending_.pop_front();
  const std::span<const std::uint32_t> found = oldest.found.get();
  if (found[0] == 0) return;
  pending_.clear();
  throw oldest.error(found[1]);
}

void LimitChecks::poll() {
  while (!pending_.empty() && pending_.front().found.ready()) look_at_oldest();
}

void LimitChecks::finish() {
  while (!pending_.empty()) look_at_oldest();
}

}  // namespace tandem::engine
