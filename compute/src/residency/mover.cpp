#include "residency/mover.hpp"

#include <fmt/format.h>

namespace tandem::detail {
namespace {

// Calls `visit` on pieces small enough that passing through the host takes little of its memory.
template <class Visit>
void for_each_piece(const Shape& shape, Visit visit) {
  constexpr Bytes piece_bytes = 4 * SpillFile::page_bytes;
  if (shape.image) {
    visit(Part::whole(shape));
    return;
  }
  for (Bytes offset = 0; offset < shape.bytes; offset += piece_bytes) {
    visit(Part{.range = {offset, std::min(piece_bytes, shape.bytes - offset)}});
  }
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
                           fmt::format("restored '{}' from the {} {}", entry.name, to_string(from), cause),
                           entry.bytes());
  if (from == Place::disk) {
    restore_from_disk(entry);
  } else {
    HostBlock staged = from == Place::source ? run_source(entry) : HostBlock();
    const std::byte* data = (staged ? staged : entry.copies.host()).bytes().data();
    retry_.with_eviction({"restore", entry.name, {&use, 1}}, [&] {
      return start_upload(entry, Part::whole(entry.shape), data, entry.transfer.command_);
    });
    entry.transfer.staging_ = std::move(staged);
    entry.transfer.kind_ = Transfer::Kind::restore;
    counters_.uploaded += entry.bytes();
  }
  ++entry.transfer.restores_;
  ++counters_.restores;
}

// Returns the contents in staging memory, or an empty block if they have become the entry's host copy.
HostBlock Mover::run_source(Entry& entry) {
  // A buffer that is restored a second time is likely to be restored again, so the host keeps a copy if it
  // has room. For one of low priority, pinning the memory would cost more than running the source does.
  const bool is_worth_keeping = entry.transfer.restores_ != 0 && entry.priority() != Priority::low;
  HostBlock kept = is_worth_keeping ? backing_.spare_room_for(entry.bytes()) : HostBlock();
  HostBlock staged = kept ? HostBlock() : backing_.stage(entry.bytes(), entry.name);
  backing_.produce(entry, (kept ? kept : staged).bytes());
  entry.copies.produced(std::move(kept));
  return staged;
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
  ++entry.transfer.write_backs_;
  HostBlock room = backing_.room_for(entry.bytes());
  if (!room) return write_back_to_disk(entry);
  const Use use{&entry};
  retry_.with_eviction({"write back", entry.name, {&use, 1}}, [&] {
    return start_download(entry, Part::whole(entry.shape), room.bytes().data(), entry.transfer.command_);
  });
  entry.transfer.staging_ = std::move(room);
  entry.transfer.kind_ = Transfer::Kind::write_back;
  write_backs_.push_back(&entry);
  write_back_bytes_ += entry.bytes();
  counters_.downloaded += entry.bytes();
}

void Mover::write_back_to_disk(Entry& entry) {
  SpillRecord record = backing_.spill_file().allocate(entry.bytes());
  for_each_piece(entry.shape, [&](const Part& piece) {
    const HostBlock staged = backing_.stage(piece.bytes(), entry.name);
    download(entry, piece, staged.bytes().data());
    backing_.spill_file().append(record, staged.bytes(), entry.name);
  });
  entry.copies.spilled(std::move(record));
  ++counters_.spills;
}

Transfer::Kind Mover::end_transfer(Entry& entry) {
  if (entry.transfer.is_write_back()) {
    std::erase(write_backs_, &entry);
    write_back_bytes_ -= entry.bytes();
  }
  return std::exchange(entry.transfer.kind_, Transfer::Kind::none);
}

void Mover::complete(Entry& entry, cl_int status) {
  const bool is_restore = end_transfer(entry) == Transfer::Kind::restore;
  HostBlock staged = std::move(entry.transfer.staging_);
  std::byte* const on_host = (staged ? staged : entry.copies.host()).bytes().data();
  // The kernels before the transfer have ended. If one of them failed this throws, so that what it left in
  // the block never counts as a valid copy.
  timeline_.wait(entry.last_use());
  if (status != CL_SUCCESS) {
    const Use use{&entry};
    retry_.after_refusal({is_restore ? "restore" : "write back", entry.name, {&use, 1}},
                         may_mean_full(status) ? status : CL_OUT_OF_RESOURCES, 1);
    is_restore ? upload(entry, Part::whole(entry.shape), on_host)
               : download(entry, Part::whole(entry.shape), on_host);
  }
  is_restore ? entry.copies.restored() : entry.copies.written_back(std::move(staged));
}

void Mover::abandon(Entry& entry) {
  if (end_transfer(entry) != Transfer::Kind::none && !driver_.is_lost()) await(entry);
}

}  // namespace tandem::detail
