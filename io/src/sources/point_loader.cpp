#include <tandem/io/detail/point_loader.hpp>

#include <tandem/core/detail/parallel.hpp>

namespace tandem {

PointLoader::PointLoader(std::shared_ptr<const PointSource> source, const PointSurvey& survey)
    : source_(std::move(source)), slots_(3 * worker_threads()) {
  while (workers_.size() < std::min<std::uint64_t>(worker_threads(), source_->piece_count())) {
    workers_.emplace_back([this, survey](const std::stop_token& stop) { work(stop, survey); });
  }
}

void PointLoader::work(const std::stop_token& stop, const PointSurvey& survey) {
  PointClusterer clusterer(survey);
  std::vector<PointRecord> points;
  std::unique_lock lock(mutex_);
  while (started_ < source_->piece_count()) {
    const std::uint64_t piece = started_++;
    slot_freed_.wait(lock, stop, [&] { return piece < taken_ + slots_.size(); });
    if (stop.stop_requested()) return;
    Slot& slot = slots_[piece % slots_.size()];
    lock.unlock();
    try {
      source_->read_piece(piece, points);
      clusterer.cluster(points, slot.piece);
    } catch (...) {
      slot.failure = std::current_exception();
    }
    lock.lock();
    slot.is_ready = true;
    slot_filled_.notify_one();
  }
}

bool PointLoader::take(ClusteredPoints& piece, std::chrono::milliseconds timeout) {
  std::unique_lock lock(mutex_);
  Slot& slot = slots_[taken_ % slots_.size()];
  if (!slot_filled_.wait_for(lock, timeout, [&] { return slot.is_ready; })) return false;
  if (slot.failure) std::rethrow_exception(slot.failure);
  std::swap(piece, slot.piece);
  slot.is_ready = false;
  ++taken_;
  slot_freed_.notify_all();
  return true;
}

}  // namespace tandem
