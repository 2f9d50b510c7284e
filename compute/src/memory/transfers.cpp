// Residency: moving contents to and from the device.

#include <fmt/format.h>

#include "memory/residency.hpp"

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

const std::byte* arriving_from(const Entry& entry) {
  return (entry.in_transit ? entry.in_transit : entry.host).bytes().data();
}

}  // namespace

cl_int Residency::start_upload(Entry& entry, const Part& part, const std::byte* from, Command& command) {
  driver_.require_alive();
  cl_event after = timeline_.event_for(last_use(entry));
  command = driver_.begin_command(Activity::restore, entry.name, part.bytes());
  const cl_int status = enqueue_write({driver_.upload_queue(), after, command.event.put()},
                                      entry.block.memory.get(), part, from);
  if (status == CL_SUCCESS) clFlush(driver_.upload_queue());  // only to start sooner: waiting flushes too
  return status;
}

cl_int Residency::start_download(Entry& entry, const Part& part, std::byte* to, Command& command) {
  driver_.require_alive();
  cl_event after = timeline_.event_for(last_use(entry));
  command = driver_.begin_command(Activity::eviction, entry.name, part.bytes());
  const cl_int status = enqueue_read({driver_.download_queue(), after, command.event.put()},
                                     entry.block.memory.get(), part, to);
  if (status == CL_SUCCESS) clFlush(driver_.download_queue());
  return status;
}

void Residency::upload(Entry& entry, const Part& part, const std::byte* from) {
  const Hold hold(*this, entry);
  const Use use{&entry};
  timeline_.wait(last_use(entry));
  persist({"write", entry.name, {&use, 1}}, [&] {
    Command command;
    const cl_int status = start_upload(entry, part, from, command);
    return status == CL_SUCCESS ? driver_.await(command) : status;
  });
  ledger_.counts().uploaded += part.bytes();
}

void Residency::download(Entry& entry, const Part& part, std::byte* to) {
  const Hold hold(*this, entry);
  const Use use{&entry};
  timeline_.wait(last_use(entry));
  persist({"read", entry.name, {&use, 1}}, [&] {
    Command command;
    const cl_int status = start_download(entry, part, to, command);
    return status == CL_SUCCESS ? driver_.await(command) : status;
  });
  ledger_.counts().downloaded += part.bytes();
}

void Residency::begin_restore(Entry& entry, bool block_is_zeros, const std::string& cause) {
  const Hold hold(*this, entry);
  const Use use{&entry};
  if (entry.is_zeros) {
    if (!block_is_zeros) {
      entry.block.last_use = submit({"clear", entry.name, {&use, 1}}, [&](const Enqueue& order) {
        return enqueue_zeros(driver_, order, entry.block.memory.get(), entry.shape);
      });
    }
    entry.on_device = true;
    return;
  }

  const Place from = entry.host ? Place::host : entry.disk ? Place::disk : Place::source;
  const Journal::Span span(driver_.journal(), Activity::restore,
                           fmt::format("restored '{}' from the {} {}", entry.name, to_string(from), cause),
                           entry.bytes());
  if (from == Place::disk) {
    restore_from_disk(entry);
  } else {
    HostBlock produced;
    if (from == Place::source) {
      // What has had to come back once will likely come back again, so the host keeps it if it has room.
      // Not so what has a low priority: pinning memory for it would cost more than producing it does.
      if (entry.restores != 0 && entry.priority != Priority::low)
        produced = backing_.spare_room_for(entry.bytes());
      const bool keep = static_cast<bool>(produced);
      if (!keep) produced = backing_.stage(entry.bytes(), entry.name);
      backing_.produce(entry, produced.bytes());
      // A source need not repeat itself to the last bit.
      entry.checksum = nullptr;
      if (keep) entry.host = std::exchange(produced, {});
    }
    const std::byte* data = (produced ? produced : entry.host).bytes().data();
    persist({"restore", entry.name, {&use, 1}},
            [&] { return start_upload(entry, Part::whole(entry.shape), data, entry.transfer); });
    entry.in_transit = std::move(produced);
    entry.motion = Motion::arriving;
    ledger_.counts().uploaded += entry.bytes();
  }
  ++entry.restores;
  ++ledger_.counts().restores;
}

void Residency::restore_from_disk(Entry& entry) {
  for_each_piece(entry.shape, [&](const Part& piece) {
    const HostBlock staged = backing_.stage(piece.bytes(), entry.name);
    backing_.read(entry, piece.range, staged.bytes().data());
    upload(entry, piece, staged.bytes().data());
  });
  entry.on_device = true;
}

void Residency::evict(Entry& entry, const std::string& cause) {
  const Journal::Span span(driver_.journal(), Activity::eviction,
                           fmt::format("evicted '{}' {}", entry.name, cause), entry.bytes());
  const Hold hold(*this, entry);
  settle(entry);
  verify_copies(entry);
  if (entry.has_copy_off_device()) {
    vacate(entry);
  } else if (HostBlock room = backing_.room_for(entry.bytes())) {
    const Use use{&entry};
    persist({"write back", entry.name, {&use, 1}}, [&] {
      return start_download(entry, Part::whole(entry.shape), room.bytes().data(), entry.transfer);
    });
    entry.in_transit = std::move(room);
    entry.motion = Motion::leaving;
    leaving_.push_back(&entry);
    leaving_bytes_ += entry.bytes();
    planner_.set_resident(entry.slot, false);
    ledger_.counts().downloaded += entry.bytes();
  } else {
    write_back_to_disk(entry);
    vacate(entry);
  }
  ++entry.evictions;
  ++ledger_.counts().evictions;
}

void Residency::write_back_to_disk(Entry& entry) {
  SpillRecord record = backing_.spill_file().allocate(entry.bytes());
  for_each_piece(entry.shape, [&](const Part& piece) {
    const HostBlock staged = backing_.stage(piece.bytes(), entry.name);
    download(entry, piece, staged.bytes().data());
    backing_.spill_file().append(record, staged.bytes(), entry.name);
  });
  entry.disk = std::move(record);
  ++ledger_.counts().spills;
}

void Residency::settle(Entry& entry) {
  if (entry.motion == Motion::none) return;
  const Journal::Span span(driver_.journal(),
                           entry.motion == Motion::arriving ? Activity::restore : Activity::eviction);
  conclude(entry, driver_.await(entry.transfer));
}

void Residency::conclude(Entry& entry, cl_int status) {
  const Hold hold(*this, entry);
  const bool was_arriving = std::exchange(entry.motion, Motion::none) == Motion::arriving;
  const std::byte* from = was_arriving ? arriving_from(entry) : nullptr;
  HostBlock in_transit = std::move(entry.in_transit);
  if (!was_arriving) {
    std::erase(leaving_, &entry);
    leaving_bytes_ -= entry.bytes();
    planner_.set_resident(entry.slot, true);
  }
  // The kernels before it have ended. If one failed this throws, so that what it left never counts as a copy.
  timeline_.wait(entry.block.last_use);
  if (status != CL_SUCCESS) {
    const Use use{&entry};
    recover({was_arriving ? "restore" : "write back", entry.name, {&use, 1}},
            may_mean_full(status) ? status : CL_OUT_OF_RESOURCES, 1);
    was_arriving ? upload(entry, Part::whole(entry.shape), from)
                 : download(entry, Part::whole(entry.shape), in_transit.bytes().data());
  }
  entry.on_device = true;
  if (!was_arriving) entry.host = std::move(in_transit);
}

void Residency::complete_oldest_write_back() {
  Entry& entry = *leaving_.front();
  settle(entry);
  if (entry.holds == 0) vacate(entry);
}

void Residency::poll_write_backs() {
  while (!leaving_.empty()) {
    Entry& entry = *leaving_.front();
    const std::optional<cl_int> status = driver_.poll(entry.transfer);
    if (!status) return;
    conclude(entry, *status);
    if (entry.holds == 0) vacate(entry);
  }
}

void Residency::finish_write_backs() {
  while (!leaving_.empty()) complete_oldest_write_back();
}

}  // namespace tandem::detail
