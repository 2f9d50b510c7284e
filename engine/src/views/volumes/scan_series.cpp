#include <tandem/engine/scan_series.hpp>

#include <algorithm>
#include <utility>

#include <tandem/io/detail/voxel_box.hpp>

#include "util/internals.hpp"
#include "views/volumes/scan_store.hpp"

namespace tandem {
namespace {

constexpr std::size_t steps_ahead = 3;

// A step that has failed says so when it is drawn, and not while an earlier one is.
bool is_built(const Scan& scan) {
  try {
    return scan.wait(0);
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

ScanSeries::ScanSeries(std::shared_ptr<const VolumeSource> source, std::size_t channel,
                       PyramidOptions options)
    : source_(std::move(source)), channel_(channel), options_(std::move(options)) {
  if (!source_)
    throw Error(ErrorCode::invalid_argument, "", "a ScanSeries needs a source, such as a VolumeFile.");
  source_->require({.channel = channel_});
}

Scan ScanSeries::at(std::size_t time) {
  const VolumeInfo& info = source_->info();
  source_->require({channel_, time});
  // Steps that the user has scrubbed past would only slow down the one that is wanted.
  std::erase_if(steps_, [&](const Step& step) {
    return (step.time + info.time_steps - time) % info.time_steps > steps_ahead && !is_built(step.scan);
  });
  const Scan wanted = use(time);
  // They are built one after another, so that a compressed file is decoded once, from first to last.
  const Scan* last = &wanted;
  for (std::size_t ahead = 1; ahead <= std::min(steps_ahead, info.time_steps - 1) && is_built(*last);
       ++ahead) {
    last = &use((time + ahead) % info.time_steps);
    if (ahead == 1 && is_built(*last))
      engine::Internals::store(wanted).set_next(engine::Internals::store(*last));
  }
  // Each step holds files open, and may have a full-size copy on disk.
  const Bytes step_size = voxel_count(info.size) * size_of(info.type);
  const std::size_t most_kept = std::clamp<std::size_t>(2 * gib / step_size, steps_ahead + 1, 16);
  while (steps_.size() > most_kept) steps_.pop_back();
  return wanted;
}

const Scan& ScanSeries::use(std::size_t time) {
  if (const auto found = std::ranges::find(steps_, time, &Step::time); found != steps_.end()) {
    steps_.splice(steps_.begin(), steps_, found);
  } else {
    steps_.push_front({time, Scan(source_, {channel_, time}, options_)});
  }
  return steps_.front().scan;
}

}  // namespace tandem
