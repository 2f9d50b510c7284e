#include "residency/contents.hpp"

#include <cstring>

#include "residency/working_set.hpp"

namespace tandem::detail {
namespace {

bool is_whole(const Entry& entry, const Part& part) { return part.bytes() == entry.bytes(); }

Access write_access(const Entry& entry, const Part& part) {
  return is_whole(entry, part) ? Access::overwrite : Access::read_write;
}

// Off the device an image is packed into one array, in which a smaller box is not contiguous.
bool is_one_range(const Entry& entry, const Part& part) { return !part.box || is_whole(entry, part); }

// Whether a read can be served from a copy off the device. A host copy is preferred to the device's; the disk
// and a source are not.
bool is_read_off_device(Residency& residency, Entry& entry, const Part& part) {
  const auto has_copy_to_read = [&] {
    return entry.copies.are_zeros() ||
           (is_one_range(entry, part) && (entry.copies.host() || !entry.copies.is_on_device()));
  };
  if (!has_copy_to_read() || entry.copies.may_be_written()) return false;
  // Once the device is lost, nothing can be verified, and the copy off the device is all that is left.
  if (!residency.driver().is_lost()) residency.verifier().verify_copies(entry);
  return has_copy_to_read();
}

// Unpacking on the host is slower than any other copy but a source, and needs the packed copy read first.
bool is_read_by_unpacking(const Entry& entry) {
  return entry.copies.is_packed() && !entry.copies.host() && !entry.copies.disk();
}

// Brings a held buffer to the device, unless its block is valid. A write-back only reads the block, so
// another read need not undo the eviction.
void make_block_readable(Residency& residency, Entry& entry) {
  residency.driver().require_alive();
  if (entry.copies.is_on_device() && !entry.transfer.is_restore()) return;
  const Use use{&entry, Access::read};
  const WorkingSet working_set(residency, {&use, 1}, entry.name);
}

// The old copies are dropped only once the new one exists, so a full disk loses nothing.
void write_off_device(BackingStore& backing, Entry& entry, const Part& part, const std::byte* from) {
  if (const HostBlock& host = entry.copies.host()) {
    entry.copies.early_spill().reset();
    std::memcpy(host.bytes().data() + part.range.offset, from, part.bytes());
    entry.copies.written_on_host();
  } else if (HostBlock room = backing.room_for(entry.bytes())) {
    std::memcpy(room.bytes().data(), from, entry.bytes());
    entry.copies.replaced_off_device(std::move(room), {});
  } else {
    entry.copies.replaced_off_device({}, backing.spill({from, entry.bytes()}, entry.name));
  }
}

// NVIDIA's driver takes about a quarter longer over 1.5 MB of pageable memory than a copy through pinned
// memory does. The block is empty for sizes far from that one, since large writes would pin too much.
HostBlock staged_copy(Residency& residency, const Entry& entry, std::span<const std::byte> data) {
  if (residency.driver().info().shares_host_memory || data.size() < 256 * kib || data.size() > 4 * mib)
    return {};
  HostBlock staged = residency.backing().stage(data.size(), entry.name);
  std::memcpy(staged.bytes().data(), data.data(), data.size());
  return staged;
}

// Fills with a pattern that clEnqueueFillBuffer refuses, such as one of 12 bytes. It uploads some repeats of
// the pattern, and then doubles them on the device.
void fill_by_doubling(Residency& residency, Entry& entry, ByteRange range,
                      std::span<const std::byte> pattern) {
  constexpr Bytes seed_bytes = 64 * kib;
  std::vector<std::byte> seed;
  while (seed.size() < std::min(range.size, seed_bytes))
    seed.insert(seed.end(), pattern.begin(), pattern.end());
  residency.mover().upload(entry, {.range = {range.offset, seed.size()}}, seed.data());
  const Use use{&entry};
  cl_mem memory = entry.memory();
  for (Bytes done = seed.size(); done < range.size; done *= 2) {
    const Bytes size = std::min(done, range.size - done);
    entry.note_use(residency.retry().submit({"fill", entry.name, {&use, 1}}, [&](const Enqueue& order) {
      return enqueue_copy(order, memory, {.range = {range.offset, size}}, memory,
                          {.range = {range.offset + done, size}});
    }));
  }
}

}  // namespace

void write_contents(Residency& residency, Entry& entry, const Part& part, const std::byte* from) {
  const Hold hold(residency, entry);
  residency.finish_transfer(entry);
  // Writing data from the host evicts nothing. If the device has no room, the data goes straight to the host
  // or the disk.
  const bool stays_off =
      is_whole(entry, part) ? residency.ledger().spare() < entry.bytes() : entry.copies.host() && !part.box;
  if (!entry.has_block() && stays_off) {
    write_off_device(residency.backing(), entry, part, from);
    return;
  }
  const Use use{&entry, write_access(entry, part)};
  WorkingSet working_set(residency, {&use, 1}, entry.name);
  const HostBlock staged = staged_copy(residency, entry, {from, part.bytes()});
  residency.mover().upload(entry, part, staged ? staged.bytes().data() : from);
  working_set.commit(entry.last_use());
}

void read_contents(Residency& residency, Entry& entry, const Part& part, std::byte* to) {
  const Journal::Span span(residency.driver().journal(), Activity::wait);
  const bool is_off_device = is_read_off_device(residency, entry, part);
  // A kernel may have left the buffer unchanged only because it failed.
  if (!residency.driver().is_lost()) residency.timeline().wait(entry.last_verified_use);
  if (is_off_device) {
    is_read_by_unpacking(entry) ? residency.packed().read(entry, part.range, to)
                                : residency.backing().read(entry, part.range, to);
  } else {
    const Hold hold(residency, entry);
    make_block_readable(residency, entry);
    residency.mover().download(entry, part, to);
  }
}

std::shared_ptr<PendingRead> start_reading_contents(Residency& residency, Entry& entry, const Part& part) {
  auto pending = std::make_shared<PendingRead>();
  pending->bytes = residency.backing().stage(part.bytes(), entry.name);
  std::byte* to = pending->bytes.bytes().data();
  // Verifying the other copies would wait for the kernels, so an unverified buffer is read from the device.
  const bool needs_verifying =
      !residency.driver().is_lost() &&
      (entry.copies.is_unverified() || !residency.timeline().has_passed(entry.last_verified_use));
  if (!needs_verifying && !is_read_by_unpacking(entry) && is_read_off_device(residency, entry, part)) {
    residency.backing().read(entry, part.range, to);
    return pending;
  }
  const Hold hold(residency, entry);
  make_block_readable(residency, entry);
  pending->ticket = residency.mover().queue_download(entry, part, to,
                                                     [pending](cl_int status) { pending->status = status; });
  entry.note_use(pending->ticket);
  return pending;
}

void fill_contents(Residency& residency, Entry& entry, const Part& part, std::span<const std::byte> pattern) {
  const bool clears = is_whole(entry, part) && !entry.is_exposed() &&
                      std::ranges::all_of(pattern, [](std::byte value) { return value == std::byte{0}; });
  if (clears && !entry.has_block()) return residency.discard(entry);
  const Use use{&entry, write_access(entry, part)};
  WorkingSet working_set(residency, {&use, 1}, entry.name);
  cl_mem memory = entry.memory();
  if (clears || part.box || is_native_fill(pattern.size(), part.range)) {
    entry.note_use(residency.retry().submit({"fill", entry.name, {&use, 1}}, [&](const Enqueue& order) {
      return clears ? enqueue_zeros(residency.driver(), order, memory, entry.shape)
                    : enqueue_fill(residency.driver(), order, memory, entry.shape, part, pattern);
    }));
  } else {
    fill_by_doubling(residency, entry, part.range, pattern);
  }
  working_set.commit(entry.last_use());
  if (clears) entry.copies.cleared_on_device();
}

void discard_contents(Residency& residency, Entry& entry) {
  entry.was_discarded = true;
  if (!entry.is_fixed()) return residency.discard(entry);
  const std::vector<std::byte> zero(entry.shape.image ? texel_bytes(entry.shape.image->format) : 1);
  if (entry.bytes() != 0) fill_contents(residency, entry, Part::whole(entry.shape), zero);
}

}  // namespace tandem::detail
