#include "views/points/cloud_picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include <tandem/compute/detail/device_calls.hpp>

namespace tandem::engine {
namespace {

// Tells whether a frame has spent its time on streaming.
class StreamingTime {
 public:
  explicit StreamingTime(Device& device) : device_(device) {}

  // On a GPU the time goes to transfers, which the host waits for. On a CPU it goes to the kernels.
  bool is_spent() const {
    if (device_.info().kind == DeviceKind::cpu) device_.finish();
    return std::chrono::steady_clock::now() - start_ >= std::chrono::milliseconds(24);
  }

 private:
  Device& device_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

std::string identity_of_points(CloudStore& store) {
  const std::vector<CloudChunk>& chunks =
      store.chunks().list.empty() ? store.preview().list : store.chunks().list;
  return fmt::format("{} {} {} {}",
                     chunks.empty() ? 0 : static_cast<std::uint64_t>(chunks.front().words.id()), store.size(),
                     store.preview().point_count, store.is_loaded());
}

// The chunks that cover most pixels gain most from their detail. Those that are on the device count for more,
// so that two do not keep changing places.
std::vector<CloudChunk*> by_gain(const CloudPicture::Call& call, const std::vector<CloudChunk*>& chunks) {
  std::vector<std::pair<std::size_t, CloudChunk*>> gains;
  gains.reserve(chunks.size());
  for (CloudChunk* chunk : chunks)
    gains.emplace_back(
        call.kernels.pixels_of(*chunk, call.rasterizer.view()) * (chunk->is_on_device() ? 3 : 2), chunk);
  std::ranges::sort(gains, std::greater{});
  std::vector<CloudChunk*> ranked(gains.size());
  std::ranges::transform(gains, ranked.begin(), &std::pair<std::size_t, CloudChunk*>::second);
  return ranked;
}

// Which chunks are drawn whole depends on which are on the device, so the planner's forecasts would be wrong,
// and its prefetches wasted.
void draw_unforeseen(const CloudPicture::Call& call, const Sweep& sweep, CloudChunk& chunk) {
  call.kernels.draw_whole(sweep, chunk);
  call.levels.provide(chunk);
  detail::forget_uses(call.context.device, chunk.words.untyped());
}

// Chunks that are out of view need coarse levels too, or the camera would stall on turning to them.
void provide_missing_levels(const CloudPicture::Call& call) {
  const StreamingTime time(call.context.device);
  for (CloudChunk& chunk : call.store.chunks().list) {
    if (chunk.coarse.words) continue;
    call.levels.provide(chunk);
    if (time.is_spent()) return;
  }
}

}  // namespace

Bytes CloudPicture::hidden_bytes(const ViewContext& context) {
  return Bytes{8} * context.projection.size.x * context.projection.size.y;
}

bool CloudPicture::draw(const Call& call) {
  std::string identity = call.kernels.identity() + identity_of_points(call.store);
  const bool has_changed = identity != std::exchange(identity_, {});
  const bool may_draft = call.levels.are_used() && !call.context.exact;
  if (has_changed || !is_exact_) {
    std::vector<CloudChunk*> in_view;
    for (CloudChunk& chunk : call.store.chunks().list) {
      if (may_draft && has_changed) detail::forget_uses(call.context.device, chunk.words.untyped());
      if (may_draft && (chunk.coarse.words || chunk.is_on_device())) call.levels.provide(chunk);
      if (call.kernels.pixels_of(chunk, call.rasterizer.view()) > 0) in_view.push_back(&chunk);
    }
    if (has_changed || !may_draft) {
      draw_at_once(call, in_view);
    } else if (call.store.is_loaded()) {
      refine(call, in_view);
    }
  } else if (may_draft) {
    provide_missing_levels(call);
  }
  identity_ = std::move(identity);
  return is_exact_;
}

void CloudPicture::draw_at_once(const Call& call, const std::vector<CloudChunk*>& in_view) {
  steps_.clear();
  const bool may_draft = call.levels.are_used() && !call.context.exact;
  if (!call.levels.are_used()) hidden_ = {};
  // Whatever is evicted meanwhile, both passes must draw the same points.
  std::vector<CloudChunk*> whole;
  std::vector<const CloudChunk*> coarse;
  for (CloudChunk* chunk : in_view)
    may_draft && chunk->coarse.words && !chunk->is_on_device() ? coarse.push_back(chunk)
                                                               : whole.push_back(chunk);
  call.rasterizer.picture(
      [&](const Sweep& sweep) {
        for (CloudChunk* chunk : whole)
          may_draft ? draw_unforeseen(call, sweep, *chunk) : call.kernels.draw_whole(sweep, *chunk);
        for (const CloudChunk* chunk : coarse) call.kernels.draw_coarse(sweep, *chunk);
        if (call.store.preview().point_count > 0) call.kernels.draw_preview(sweep, call.store.preview());
      },
      0);
  is_exact_ = coarse.empty();
  if (may_draft) call.levels.keep_on_device(by_gain(call, in_view));
}

void CloudPicture::refine(const Call& call, const std::vector<CloudChunk*>& in_view) {
  const StreamingTime time(call.context.device);
  std::vector<CloudChunk>& chunks = call.store.chunks().list;
  if (steps_.empty()) {
    // Those on the device come first. Those that should stay there come last, from the least to the most
    // needed.
    std::vector<CloudChunk*> order = by_gain(call, in_view);
    std::ranges::reverse(order);
    const auto absent = std::ranges::remove_if(order, &CloudChunk::is_on_device);
    std::ranges::copy_if(in_view, absent.begin(), &CloudChunk::is_on_device);
    std::ranges::rotate(order, absent.begin());
    for (int pass = 0; pass < call.rasterizer.passes(); ++pass) {
      for (const CloudChunk* chunk : order) steps_.push_back(chunk - chunks.data());
    }
    steps_done_ = 0;
    call.rasterizer.clear(hidden_);
  }
  while (steps_done_ < steps_.size()) {
    const auto pass = static_cast<int>(steps_done_ / in_view.size());
    draw_unforeseen(call, call.rasterizer.sweep_into(hidden_, pass), chunks[steps_[steps_done_]]);
    ++steps_done_;
    for (std::size_t next = steps_done_; next < std::min(steps_done_ + 2, steps_.size()); ++next) {
      if (!chunks[steps_[next]].is_on_device()) chunks[steps_[next]].words.prefetch();
    }
    if (steps_done_ < steps_.size() && time.is_spent()) return;
  }
  call.rasterizer.show(hidden_);
  is_exact_ = true;
}

}  // namespace tandem::engine
