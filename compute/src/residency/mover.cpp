#include "residency/mover.hpp"

#include <fmt/format.h>

#include "tiers/background.hpp"

namespace tandem::detail {
namespace {

// The pieces of a buffer are small, so that passing through the host takes little of its memory.
Bytes piece_bytes(const Shape& shape) {
  return shape.image ? shape.bytes : std::min(4 * SpillFile::page_bytes, shape.bytes);
}

template <class Visit>
void for_each_piece(const Shape& shape, Visit visit) {
  if (shape.image) {
    visit(Part::whole(shape));
    return;
  }
  for (Bytes offset = 0; offset < shape.bytes; offset += piece_bytes(shape)) {
    visit(Part{.range = {offset, std::min(piece_bytes(shape), shape.bytes - offset)}});
  }
}

const std::byte* restored_from(const Entry& entry, const HostBlock& staged) {
  if (entry.stream_slot != nullptr) return entry.stream_slot;
  return (staged ? staged : entry.copies.host()).bytes().data();
}

}  // namespace

cl_int Mover::start_upload(Entry& entry, const Part& part, const std::byte* from, Command& command) {
  driver_.require_alive();
  cl_event after = timeline_.event_for(last_use(entry));
  command = driver_.begin_command(Activity::restore, entry.name, part.bytes());
  const cl_int status =
      enqueue_write({driver_.upload_queue(), after, command.event.put()}, entry.memory(), part, from);
  // The flush only makes it start sooner, since waiting for it would flush too.
  if (status == CL_SUCCESS) clFlush(driver_.upload_queue());
  return status;
}

cl_int Mover::start_download(Entry& entry, const Part& part, std::byte* to, Command& command) {
  driver_.require_alive();
  cl_event after = timeline_.event_for(last_use(entry));
  command = driver_.begin_command(Activity::eviction, entry.name, part.bytes());
  const cl_int status =
      enqueue_read({driver_.download_queue(), after, command.event.put()}, entry.memory(), part, to);
  if (status == CL_SUCCESS) clFlush(driver_.download_queue());
  return status;
}

void Mover::upload(Entry& entry, const Part& part, const std::byte* from) {
  const Use use{&entry};
  timeline_.wait(last_use(entry));
  retry_.with_eviction({"write", entry.name, {&use, 1}}, [&] {
    Command command;
    const cl_int status = start_upload(entry, part, from, command);
    return status == CL_SUCCESS ? driver_.await(command) : status;
  });
  counters_.uploaded += part.bytes();
}

void Mover::download(Entry& entry, const Part& part, std::byte* to) {
  const Use use{&entry};
  timeline_.wait(last_use(entry));
  retry_.with_eviction({"read", entry.name, {&use, 1}}, [&] {
    Command command;
    const cl_int status = start_download(entry, part, to, command);
    return status == CL_SUCCESS ? driver_.await(command) : status;
  });
  counters_.downloaded += part.bytes();
}

Ticket Mover::queue_download(Entry& entry, const Part& part, std::byte* to,
                             std::function<void(cl_int)> ended) {
  const Use use{&entry};
  Command command;
  retry_.with_eviction({"read", entry.name, {&use, 1}}, [&] {
    return enqueue_read({driver_.kernel_queue(), nullptr, command.event.put()}, entry.memory(), part, to);
  });
  counters_.downloaded += part.bytes();
  return timeline_.issue(std::move(command), std::move(ended));
}

void Mover::begin_restore(Entry& entry, bool block_is_zeros, const std::string& cause) {
  const Use use{&entry};
  const Place from = entry.copies.nearest_off_device();
  if (from == Place::zeros) {
    if (!block_is_zeros) {
      entry.note_use(retry_.submit({"clear", entry.name, {&use, 1}}, [&](const Enqueue& order) {
        return enqueue_zeros(driver_, order, entry.memory(), entry.shape);
      }));
    }
    entry.copies.restored();
    return;
  }

  const Journal::Span span(driver_.journal(), Activity::restore,
                           entry.stream_slot != nullptr ? fmt::format("uploaded a frame of '{}'", entry.name)
                                                        : fmt::format("restored '{}' from the {} {}",
                                                                      entry.name, to_string(from), cause),
                           entry.bytes());
  entry.transfer.follows_ = entry.last_use();
  if (from != Place::host && entry.stream_slot == nullptr && restores_in_background(entry)) {
    restore_in_background(entry);
  } else if (from == Place::disk) {
    restore_from_disk(entry);
  } else {
    restore_from_host_or_source(entry);
  }
  entry.transfer.has_failed_in_background_ = false;
  count_restore(entry);
}

void Mover::count_restore(Entry& entry) {
  if (entry.stream_slot != nullptr) return;
  ++entry.transfer.restores_;
  if (entry.packing.original == nullptr) ++counters_.restores;
}

bool Mover::restores_in_background(const Entry& entry) {
  const Place from = entry.copies.nearest_off_device();
  if (from == Place::host) return true;
  return entry.bytes() >= least_background_bytes && !entry.transfer.has_failed_in_background_ &&
         (from == Place::disk || (from == Place::source && entry.source_gate));
}

HostBlock Mover::room_for_source(const Entry& entry, bool& is_kept) {
  // A buffer that is restored a second time is likely to be restored again, so the host keeps a copy if it
  // has room. For one of low priority, pinning the memory would cost more than running the source does.
  const bool is_worth_keeping = entry.transfer.restores_ != 0 && entry.priority() != Priority::low;
  HostBlock kept = is_worth_keeping ? backing_.spare_room_for(entry.bytes()) : HostBlock();
  is_kept = static_cast<bool>(kept);
  return is_kept ? std::move(kept) : backing_.stage(entry.bytes(), entry.name);
}

void Mover::restore_from_host_or_source(Entry& entry) {
  HostBlock staged;
  if (!entry.copies.host() && entry.stream_slot == nullptr) {
    bool is_kept = false;
    staged = room_for_source(entry, is_kept);
    backing_.produce(entry, staged.bytes());
    entry.copies.produced(is_kept ? std::exchange(staged, {}) : HostBlock());
  }
  const Use use{&entry};
  const std::byte* data = restored_from(entry, staged);
  retry_.with_eviction({"restore", entry.name, {&use, 1}}, [&] {
    return start_upload(entry, Part::whole(entry.shape), data, entry.transfer.command_);
  });
  entry.transfer.staging_ = std::move(staged);
  entry.transfer.kind_ = Transfer::Kind::restore;
  counters_.uploaded += entry.bytes();
}

template <auto Enqueue>
auto Mover::background_transfer(Entry& entry, cl_command_queue queue) {
  driver_.require_alive();
  return [queue, memory = entry.memory(), after = ClEvent::retain(timeline_.event_for(last_use(entry)))](
             const Part& part, std::byte* on_host) {
    ClEvent done;
    const cl_int status = Enqueue({queue, after.get(), done.put()}, memory, part, on_host);
    check_cl(status == CL_SUCCESS ? wait_for_status(done.get()) : status, "a transfer");
  };
}

void Mover::restore_in_background(Entry& entry) {
  Transfer& transfer = entry.transfer;
  auto send = background_transfer<enqueue_write>(entry, driver_.upload_queue());
  const bool is_on_disk = static_cast<bool>(entry.copies.disk());
  HostBlock staged = is_on_disk ? backing_.stage(piece_bytes(entry.shape), entry.name)
                                : room_for_source(entry, transfer.keeps_staging_);
  std::promise<void> source_ends;
  if (!is_on_disk) transfer.source_ended_ = source_ends.get_future();
  transfer.background_ = std::async(
      std::launch::async, [&entry, &file = backing_.spill_file(), is_on_disk, send = std::move(send),
                           bytes = staged.bytes(), source_ends = std::move(source_ends)]() mutable {
        if (!is_on_disk) {
          {
            const std::promise<void> ends_with_this_block = std::move(source_ends);
            entry.source_gate->run(entry.copies.source(), bytes);
          }
          send(Part::whole(entry.shape), bytes.data());
          return;
        }
        for_each_piece(entry.shape, [&](const Part& piece) {
          file.read(entry.copies.disk(), piece.range.offset, bytes.first(piece.bytes()), entry.name);
          send(piece, bytes.data());
        });
      });
  transfer.staging_ = std::move(staged);
  transfer.kind_ = Transfer::Kind::restore;
  counters_.uploaded += entry.bytes();
}

void Mover::restore_from_disk(Entry& entry) {
  for_each_piece(entry.shape, [&](const Part& piece) {
    const HostBlock staged = backing_.stage(piece.bytes(), entry.name);
    backing_.read(entry, piece.range, staged.bytes().data());
    upload(entry, piece, staged.bytes().data());
  });
  entry.copies.restored();
}

void Mover::begin_write_back(Entry& entry) {
  ++(entry.packing.original != nullptr ? *entry.packing.original : entry).transfer.write_backs_;
  entry.transfer.follows_ = entry.last_use();
  if (HostBlock room = backing_.room_for(entry.bytes())) {
    const Use use{&entry};
    retry_.with_eviction({"write back", entry.name, {&use, 1}}, [&] {
      return start_download(entry, Part::whole(entry.shape), room.bytes().data(), entry.transfer.command_);
    });
    entry.transfer.staging_ = std::move(room);
  } else if (entry.bytes() >= least_background_bytes && !entry.transfer.has_failed_in_background_) {
    spill_in_background(entry);
  } else {
    return write_back_to_disk(entry);
  }
  entry.transfer.kind_ = Transfer::Kind::write_back;
  write_backs_.push_back(&entry);
  write_back_bytes_ += entry.bytes();
  counters_.downloaded += entry.bytes();
}

void Mover::spill_in_background(Entry& entry) {
  auto fetch = background_transfer<enqueue_read>(entry, driver_.download_queue());
  HostBlock staged = backing_.stage(piece_bytes(entry.shape), entry.name);
  SpillRecord& record = entry.transfer.spill_ = backing_.spill_file().allocate(entry.bytes());
  entry.transfer.background_ = std::async(
      std::launch::async,
      [&entry, &record, &file = backing_.spill_file(), fetch = std::move(fetch), bytes = staged.bytes()] {
        for_each_piece(entry.shape, [&](const Part& piece) {
          fetch(piece, bytes.data());
          file.append(record, bytes.first(piece.bytes()), entry.name);
        });
      });
  entry.transfer.staging_ = std::move(staged);
}

void Mover::write_back_to_disk(Entry& entry) {
  SpillRecord record = backing_.spill_file().allocate(entry.bytes());
  for_each_piece(entry.shape, [&](const Part& piece) {
    const HostBlock staged = backing_.stage(piece.bytes(), entry.name);
    download(entry, piece, staged.bytes().data());
    backing_.spill_file().append(record, staged.bytes(), entry.name);
  });
  entry.copies.spilled(std::move(record));
  entry.transfer.has_failed_in_background_ = false;
  ++counters_.spills;
}

cl_int Mover::await(Entry& entry) {
  const HangWatch::Call call(driver_.watch(), entry.transfer.is_write_back() ? "write back" : "restore",
                             entry.name);
  if (!entry.transfer.background_.valid()) return driver_.await(entry.transfer.command_);
  wait_for_background(entry);
  return CL_SUCCESS;
}

void Mover::wait_for_background(Entry& entry) {
  // A source is the program's own code, and may take as long as it likes.
  if (const std::future<void> source_ended = std::move(entry.transfer.source_ended_); source_ended.valid()) {
    const HangWatch::Pause pause(driver_.watch());
    source_ended.wait();
  }
  const HangWatch::Call call(driver_.watch());
  if (entry.transfer.background_.valid()) entry.transfer.background_.wait();
}

std::optional<cl_int> Mover::poll(Entry& entry) {
  if (!entry.transfer.background_.valid()) return driver_.poll(entry.transfer.command_);
  return is_ready(entry.transfer.background_) ? std::optional(CL_SUCCESS) : std::nullopt;
}

Transfer::Kind Mover::end_transfer(Entry& entry) {
  if (entry.transfer.is_write_back()) {
    std::erase(write_backs_, &entry);
    write_back_bytes_ -= entry.bytes();
  }
  return std::exchange(entry.transfer.kind_, Transfer::Kind::none);
}

void Mover::complete(Entry& entry, cl_int status) {
  if (entry.transfer.background_.valid()) return complete_in_background(entry);
  const bool is_restore = end_transfer(entry) == Transfer::Kind::restore;
  HostBlock staged = std::move(entry.transfer.staging_);
  // The kernels before the transfer have ended. If one of them failed this throws, so that what it left in
  // the block never counts as a valid copy.
  timeline_.wait(entry.transfer.follows_);
  if (status != CL_SUCCESS) {
    const Use use{&entry};
    retry_.after_refusal({is_restore ? "restore" : "write back", entry.name, {&use, 1}},
                         may_mean_full(status) ? status : CL_OUT_OF_RESOURCES, 1);
    is_restore ? upload(entry, Part::whole(entry.shape), restored_from(entry, staged))
               : download(entry, Part::whole(entry.shape), staged.bytes().data());
  }
  is_restore ? entry.copies.restored() : entry.copies.written_back(std::move(staged));
}

void Mover::complete_in_background(Entry& entry) {
  Transfer& transfer = entry.transfer;
  const bool is_restore = end_transfer(entry) == Transfer::Kind::restore;
  HostBlock staged = std::move(transfer.staging_);
  SpillRecord record = std::move(transfer.spill_);
  const bool is_kept = std::exchange(transfer.keeps_staging_, false);
  try {
    transfer.background_.get();
  } catch (...) {
    transfer.has_failed_in_background_ = true;
  }
  timeline_.wait(entry.transfer.follows_);
  if (transfer.has_failed_in_background_) return;
  if (is_restore) {
    if (!entry.copies.disk()) entry.copies.produced(is_kept ? std::move(staged) : HostBlock());
    entry.copies.restored();
  } else {
    entry.copies.spilled(std::move(record));
    ++counters_.spills;
  }
}

void Mover::abandon(Entry& entry) {
  if (end_transfer(entry) == Transfer::Kind::none) return;
  if (entry.transfer.background_.valid() || !driver_.is_lost()) await(entry);
}

}  // namespace tandem::detail
