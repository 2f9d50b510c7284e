#include "opener.hpp"

#include <utility>

#include <tandem/core/stop_scope.hpp>

namespace tandem::viewer {
namespace {

Opener::Result read_order(const Order& order, const SceneUnit& scene_unit,
                          const std::shared_ptr<std::atomic<bool>>& is_cancelled) {
  Opener::Result result{.order = order};
  const StopScope scope([is_cancelled] { return is_cancelled->load(); });
  try {
    const FileType& type = type_of(order.kind ? *order.kind : kind_to_open(order.path, order.flags));
    result.order.kind = type.kind;
    result.order.flags = flags_among(order.flags, type.flags);
    FileRequest request{order.path, result.order.flags, scene_unit, order.held};
    request.flags.merge(flags_among(order.flags, type.machine_flags));
    result.make = type.read(request);
  } catch (...) {
    result.failure = std::current_exception();
  }
  return result;
}

}  // namespace

std::optional<Opener::Result> Opener::poll(const SceneUnit& scene_unit, std::chrono::milliseconds patience) {
  abandoned_.remove_if([](const std::future<Result>& reading) {
    return reading.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
  if (waiting_.empty()) return std::nullopt;
  if (!reading_.valid()) {
    is_cancelled_ = std::make_shared<std::atomic<bool>>(false);
    reading_ = std::async(std::launch::async, read_order, waiting_.front(), scene_unit, is_cancelled_);
  }
  if (reading_.wait_for(patience) != std::future_status::ready) return std::nullopt;
  waiting_.pop_front();
  return reading_.get();
}

void Opener::skip(const std::set<std::filesystem::path>& resolved) {
  std::erase_if(waiting_, [&](const Order& order) {
    std::error_code absent;
    return !order.state && resolved.contains(std::filesystem::canonical(order.path, absent));
  });
}

void Opener::cancel() {
  waiting_.clear();
  if (!reading_.valid()) return;
  *is_cancelled_ = true;
  abandoned_.push_back(std::move(reading_));
}

TextValues flags_among(const TextValues& given, std::span<const AppArgument> wanted) {
  TextValues found;
  for (const AppArgument& flag : wanted) {
    if (const auto value = given.find(flag.name); value != given.end()) found.insert(*value);
  }
  return found;
}

}  // namespace tandem::viewer
