#include <tandem/compute/stream.hpp>

#include <array>
#include <cstring>

#include <tandem/core/detail/make_error.hpp>

#include "residency/working_set.hpp"
#include "runtime/runtime.hpp"

namespace tandem {

struct detail::TakenSlot {
  std::shared_ptr<StreamSlots> slots;
  StreamSlots::Memory memory;
};

namespace {

using detail::StreamSlots;

/// The Device's side of a stream. Each claimed frame becomes a new managed buffer whose source is its slot.
/// So its upload is an ordinary restore, and a frame that is evicted before the program gets it is uploaded
/// again.
class StreamResource final : public detail::Resource {
 public:
  StreamResource(detail::Runtime& runtime, std::string name, std::shared_ptr<StreamSlots> slots)
      : runtime_(runtime), name_(std::move(name)), slots_(std::move(slots)) {
    runtime.streams.push_back(slots_.get());
  }
  ~StreamResource() override {
    std::erase(runtime_.streams, slots_.get());
    slots_->close(runtime_.driver.is_lost());
  }

  std::optional<StreamFrame<UntypedBuffer>> next(std::chrono::nanoseconds timeout) {
    if (claimed_.empty() && !claim(timeout)) return std::nullopt;
    start_uploads();
    detail::Entry& entry = *claimed_.front().entry;
    const detail::Use use{&entry, Access::read_write};
    // The frame counts as written on the device, which detaches its source.
    detail::WorkingSet(runtime_.residency, {&use, 1}, name_).commit(entry.last_use());
    entry.stream_slot = nullptr;
    runtime_.record_host_write(entry);
    // A frame that is only kept must still have its place among the newest.
    runtime_.record_uses(std::array{detail::Use{&entry}});

    Claimed first = std::move(claimed_.front());
    claimed_.pop_front();
    StreamFrame<UntypedBuffer> frame{first.buffer, first.frame.number, first.frame.time};
    slots_->receive(std::move(first.frame));
    return frame;
  }

 private:
  struct Claimed {
    StreamSlots::Committed frame;
    UntypedBuffer buffer;
    detail::Entry* entry = nullptr;
  };

  bool claim(std::chrono::nanoseconds timeout) {
    std::optional<Journal::Span> waiting;
    if (timeout.count() > 0) waiting.emplace(runtime_.driver.journal(), Activity::wait);
    std::optional<StreamSlots::Committed> frame = slots_->claim(timeout);
    if (!frame) return false;
    const UntypedBuffer buffer = runtime_.device->untyped_buffer(
        name_, slots_->frame_bytes(), [memory = frame->memory](std::span<std::byte> contents) {
          std::memcpy(contents.data(), memory->bytes().data(), contents.size());
        });
    auto* entry = static_cast<detail::ManagedResource*>(runtime_.find(buffer.id()));
    entry->stream_slot = frame->memory->bytes().data();
    claimed_.push_back({std::move(*frame), buffer, entry});
    return true;
  }

  // Frames on their way take at most half of what the budget leaves beyond the floor.
  void start_uploads() {
    const std::size_t most = std::clamp<std::size_t>(
        runtime_.residency.ledger().leeway() / 2 / slots_->frame_bytes(), 1, slots_->most_claimed());
    for (std::size_t i = 0; i < most && (i < claimed_.size() || claim({})); ++i) {
      if (!claimed_[i].entry->has_block() && !runtime_.prefetcher.request(*claimed_[i].entry)) return;
    }
  }

  detail::Runtime& runtime_;
  std::string name_;
  std::shared_ptr<StreamSlots> slots_;
  std::deque<Claimed> claimed_;
};

void check_stream(const Device& device, const std::string& name, Bytes frame_bytes, std::size_t slots) {
  constexpr std::size_t most_slots = 65536;
  if (frame_bytes == 0 || slots < 2 || slots > most_slots) {
    throw make_error(ErrorCode::invalid_argument, name,
                     "the stream '{}' cannot have {} slots of {} bytes. It needs 2 to {} slots, and frames "
                     "that are not empty.",
                     name, slots, frame_bytes, most_slots);
  }
  const Bytes host = device.stats().host_capacity;
  if (frame_bytes > std::min(device.info().max_allocation, host / 2 / slots)) {
    throw make_error(
        ErrorCode::too_large, name,
        "the stream '{}' has {} slots of {}. A frame can be at most {}, and all slots together {}.", name,
        slots, format_bytes(frame_bytes), format_bytes(device.info().max_allocation), format_bytes(host / 2));
  }
}

detail::TakenSlot& taken_slot(detail::TakenSlot* taken) {
  if (taken != nullptr) return *taken;
  throw Error(ErrorCode::closed, "",
              "an empty slot of a stream was used: `take` gave none, or it has been committed.");
}

}  // namespace

std::vector<StreamStats> streams_of(const Device& device) {
  const std::vector<StreamSlots*>& streams = detail::runtime_of(device).enter().streams;
  std::vector<StreamStats> all(streams.size());
  std::ranges::transform(streams, all.begin(), &StreamSlots::stats);
  return all;
}

void UntypedStreamSlot::GiveBack::operator()(detail::TakenSlot* taken) const {
  const std::unique_ptr<detail::TakenSlot> owned(taken);
  if (taken->memory) taken->slots->give_back(std::move(taken->memory));
}

std::span<std::byte> UntypedStreamSlot::bytes() const { return taken_slot(taken_.get()).memory->bytes(); }

void UntypedStreamSlot::commit(double time) {
  auto& [slots, memory] = taken_slot(taken_.get());
  slots->commit(std::move(memory), time);
  taken_.reset();
}

UntypedStream::UntypedStream(Device& device, std::string name, Bytes frame_bytes,
                             const StreamOptions& options) {
  check_stream(device, name, frame_bytes, options.slots);
  detail::Runtime& runtime = detail::runtime_of(device);
  runtime.driver.require_alive();
  std::vector<StreamSlots::Memory> memories(options.slots);
  for (StreamSlots::Memory& memory : memories) {
    memory = std::make_shared<detail::PinnedMemory>(device.info(), device.context(),
                                                    runtime.driver.pinning_queue(), frame_bytes);
  }
  slots_ = std::make_shared<StreamSlots>(name, std::move(memories), options.when_full);
  auto resource = std::make_unique<StreamResource>(runtime, name, slots_);
  state_ = runtime.add(std::move(resource), std::move(name));
}

StreamSlots& UntypedStream::slots() const {
  if (!slots_) detail::throw_empty_handle();
  return *slots_;
}

UntypedStreamSlot UntypedStream::take(const std::stop_token& stop) const {
  UntypedStreamSlot slot;
  if (StreamSlots::Memory memory = slots().take(stop))
    slot.taken_.reset(new detail::TakenSlot{slots_, std::move(memory)});
  return slot;
}

std::optional<StreamFrame<UntypedBuffer>> UntypedStream::next(std::chrono::nanoseconds timeout) const {
  return detail::HandleCall<StreamResource>(state_).resource.next(timeout);
}

std::size_t UntypedStream::waiting() const { return slots().waiting(); }

StreamStats UntypedStream::stats() const { return slots().stats(); }

}  // namespace tandem
