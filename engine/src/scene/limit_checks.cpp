#include "scene/limit_checks.hpp"

#include <fmt/format.h>

#include <limits>

#include "gpu/elements.hpp"
#include "gpu/launch_memo.hpp"
#include "gpu/toolkit.hpp"
#include "scene/view.hpp"
#include "util/internals.hpp"

namespace tandem::engine {
namespace {

/// What a view keeps of one check.
struct CheckMemory {
  /// The two words in which limits.cl reports. It writes only faults, so they are cleared after one has been
  /// thrown.
  Buffer<std::uint32_t> findings;
  LaunchMemo memo;
  /// How many faults had been thrown when it was last launched. Each drops the results that were pending.
  std::size_t faults = 0;
};

/// What a view's last check of its indices looked at, if the count was on the host. Comparing this costs a
/// frame of many small views less than a LaunchMemo does.
struct CheckedIndices {
  std::optional<detail::Revision> indices;
  std::size_t length = 0;
  std::size_t positions = 0;
  std::size_t faults = 0;

  bool operator==(const CheckedIndices&) const = default;
};

std::int64_t as_written(std::uint32_t bits, ScalarFormat format) {
  return format == FORMAT_I32 ? std::int64_t{static_cast<std::int32_t>(bits)} : std::int64_t{bits};
}

}  // namespace

std::optional<Readback<std::uint32_t>> LimitChecks::launch(const ViewContext& context,
                                                           const std::string& name, KernelCall call) const {
  auto& kept = context.memory.get<CheckMemory>(name);
  if (!kept.findings) kept.findings = context.device.buffer<std::uint32_t>(name, 2);
  if (std::exchange(kept.faults, faults_) != faults_) {
    kept.memo = {};
    kept.findings.fill(0);
  }
  call.arguments.emplace_back(kept.findings);
  if (!kept.memo.run(context.toolkit, {&call, 1})) return std::nullopt;
  return kept.findings.read_async();
}

void LimitChecks::check_count(const ViewContext& context, const std::string& view, const Count& count,
                              std::size_t capacity) {
  if (!Internals::device_count(count)) return;
  auto found = launch(context, view + " count check",
                      {"arrays/limits.cl", "check_count", 1, {device_count_arg(count), capacity}});
  if (!found) return;
  const auto error = [view, capacity, name = Internals::device_count(count).name(),
                      format = layout_of(Internals::device_count(count)).format](std::uint32_t bits) {
    return Error(
        ErrorCode::invalid_argument, name,
        fmt::format("the count in '{}' is {}, but the buffers of its {} hold {}. Make them larger, or have "
                    "a kernel limit the count.",
                    name, as_written(bits, format), view, capacity));
  };
  pending_.push_back({std::move(*found), error});
}

void LimitChecks::check_instances(const ViewContext& context, const std::string& view, const Count& count) {
  const Array& on_device = Internals::device_count(count);
  if (!on_device) return;
  constexpr int most = std::numeric_limits<int>::max();
  auto found = launch(context, view + " instance check",
                      {"arrays/limits.cl", "check_count", 1, {device_count_arg(count), most}});
  if (!found) return;
  const auto error = [view, name = on_device.name(),
                      format = layout_of(on_device).format](std::uint32_t bits) {
    return Error(ErrorCode::invalid_argument, name,
                 fmt::format("the count in '{}' is {}, but {}::instances must lie between 0 and {}.", name,
                             as_written(bits, format), view, int{most}));
  };
  pending_.push_back({std::move(*found), error});
}

void LimitChecks::check_indices(const ViewContext& context, const std::string& view, const Array& indices,
                                const Arg& packed, std::size_t length, const Count& count,
                                const Array& positions) {
  if (length == 0) return;
  CheckedIndices present{
      Internals::device_count(count) ? std::nullopt : detail::revision_of(context.device, packed), length,
      positions.size(), faults_};
  auto& checked = context.memory.get<CheckedIndices>();
  if (present.indices && present == checked) return;

  constexpr std::size_t per_item = 16;
  // The launch has whole groups, because the work items of a group take turns along one run of indices.
  const Range range = Range((length + per_item - 1) / per_item).padded_to_groups_of(64);
  auto found = launch(context, view + " index check",
                      {"arrays/limits.cl",
                       "check_indices",
                       range,
                       {packed, length, device_count_arg(count), positions.size()}});
  checked = std::move(present);
  if (!found) return;
  const auto error = [view, name = indices.name(), format = layout_of(indices).format,
                      target = positions.name(), size = positions.size()](std::uint32_t bits) {
    return Error(
        ErrorCode::invalid_argument, name,
        fmt::format("'{}' has the index {}, but '{}' holds {} positions. {}::indices count from 0; if only "
                    "the first of them are in use, set {}::count.",
                    name, as_written(bits, format), target, size, view, view));
  };
  pending_.push_back({std::move(*found), error});
}

void LimitChecks::check_offsets(const ViewContext& context, const Array& offsets, const Arg& packed,
                                std::size_t vertices) {
  if (offsets.size() == 0) return;
  auto found = launch(context, "Lines offset check",
                      {"arrays/limits.cl",
                       "check_offsets",
                       Range(offsets.size()).padded_to_groups_of(64),
                       {packed, offsets.size(), vertices}});
  if (!found) return;
  const auto error = [vertices, name = offsets.name(),
                      format = layout_of(offsets).format](std::uint32_t bits) {
    return Error(
        ErrorCode::invalid_argument, name,
        fmt::format("'{}' has the offset {}{}. Lines::offsets must never fall, and must lie between 0 and "
                    "the {} vertices that there are.",
                    name, as_written(bits, format), bits <= vertices ? " after a greater one" : "",
                    vertices));
  };
  pending_.push_back({std::move(*found), error});
}

void LimitChecks::look_at_oldest() {
  const Pending oldest = std::move(pending_.front());
  pending_.pop_front();
  const std::span<const std::uint32_t> found = oldest.found.get();
  if (found[0] == 0) return;
  pending_.clear();
  ++faults_;
  throw oldest.error(found[1]);
}

void LimitChecks::poll() {
  while (!pending_.empty() && pending_.front().found.ready()) look_at_oldest();
}

void LimitChecks::finish() {
  while (!pending_.empty()) look_at_oldest();
}

}  // namespace tandem::engine
