#include "memory/contents.hpp"

#include <cstring>

#include "memory/working_set.hpp"

namespace tandem::detail {
namespace {

bool is_whole(const Entry& entry, const Part& part) { return part.bytes() == entry.bytes(); }

Access write_access(const Entry& entry, const Part& part) {
  return is_whole(entry, part) ? Access::overwrite : Access::read_write;
}

// Off the device an image is one packed run of bytes, in which a smaller box is no range.
bool is_one_range(const Entry& entry, const Part& part) { return !part.box || is_whole(entry, part); }

// Whether reading can do without a transfer: the contents are in memory here, or only off the device.
bool is_read_off_device(Residency& residency, Entry& entry, const Part& part) {
  const auto has_copy_to_read = [&] {
    return entry.is_zeros || (is_one_range(entry, part) && (entry.host || !entry.on_device));
  };
  if (!has_copy_to_read()) return false;
  // After the device is lost, the copy that it was given is the only one that can be saved.
  if (!residency.driver().is_lost()) residency.verify_copies(entry);
  return has_copy_to_read();
}

// The old copies go only once the new one is safe.
void write_off_device(Backing& backing, Entry& entry, const Part& part, const std::byte* from) {
  HostBlock host = entry.host ? std::move(entry.host) : backing.room_for(entry.bytes());
  SpillRecord disk = host ? SpillRecord() : backing.spill({from, entry.bytes()}, entry.name);
  if (host) std::memcpy(host.bytes().data() + part.range.offset, from, part.bytes());
  backing.drop_copies(entry);
  entry.host = std::move(host);
  entry.disk = std::move(disk);
  ++entry.version;
}

// For patterns that drivers refuse, such as 12 bytes: write a few from the host, then double them on the
// device.
void fill_by_doubling(Residency& residency, Entry& entry, ByteRange range,
                      std::span<const std::byte> pattern) {
  constexpr Bytes seed_bytes = 64 * kib;
  std::vector<std::byte> seed;
  while (seed.size() < std::min(range.size, seed_bytes))
    seed.insert(seed.end(), pattern.begin(), pattern.end());
  residency.upload(entry, {.range = {range.offset, seed.size()}}, seed.data());
  const Use use{&entry};
  cl_mem memory = entry.block.memory.get();
  for (Bytes done = seed.size(); done < range.size; done *= 2) {
    const Bytes size = std::min(done, range.size - done);
    entry.block.last_use = residency.submit({"fill", entry.name, {&use, 1}}, [&](const Enqueue& order) {
      return enqueue_copy(order, memory, {.range = {range.offset, size}}, memory,
                          {.range = {range.offset + done, size}});
    });
  }
}

}  // namespace

void write_contents(Residency& residency, Entry& entry, const Part& part, const std::byte* from) {
  const Hold hold(residency, entry);
  residency.settle(entry);
  // Loading data evicts nothing: what the device has no room for goes straight to where eviction would put
  // it.
  const bool stays_off = is_whole(entry, part) ? residency.spare() < entry.bytes() : entry.host && !part.box;
  if (!entry.block && stays_off) {
    write_off_device(residency.backing(), entry, part, from);
    return;
  }
  const Use use{&entry, write_access(entry, part)};
  WorkingSet working_set(residency, {&use, 1}, entry.name);
  residency.upload(entry, part, from);
  working_set.commit(entry.block.last_use);
}

void read_contents(Residency& residency, Entry& entry, const Part& part, std::byte* to) {
  const Journal::Span span(residency.driver().journal(), Activity::wait);
  if (is_read_off_device(residency, entry, part)) {
    residency.backing().read(entry, part.range, to);
  } else if (entry.on_device && entry.motion == Motion::none) {
    residency.download(entry, part, to);
  } else {
    const Use use{&entry, Access::read};
    const WorkingSet working_set(residency, {&use, 1}, entry.name);
    residency.download(entry, part, to);
  }
}

std::shared_ptr<Arrival> start_reading_contents(Residency& residency, Entry& entry, const Part& part) {
  auto arrival = std::make_shared<Arrival>();
  arrival->bytes = residency.backing().stage(part.bytes(), entry.name);
  std::byte* to = arrival->bytes.bytes().data();
  // Verifying a copy would wait for the kernels, and the device has the contents then.
  const bool needs_verifying = entry.is_unverified && !residency.driver().is_lost();
  if (!needs_verifying && is_read_off_device(residency, entry, part)) {
    residency.backing().read(entry, part.range, to);
    return arrival;
  }
  // On the kernel queue, so that later kernels cannot change what it reads.
  const Use use{&entry, Access::read};
  WorkingSet working_set(residency, {&use, 1}, entry.name);
  Command command;
  residency.persist({"read", entry.name, {&use, 1}}, [&] {
    return enqueue_read({residency.driver().kernel_queue(), nullptr, command.event.put()},
                        entry.block.memory.get(), part, to);
  });
  arrival->ticket =
      residency.timeline().issue(std::move(command), [arrival](cl_int status) { arrival->status = status; });
  working_set.commit(arrival->ticket);
  residency.ledger().counts().downloaded += part.bytes();
  return arrival;
}

void fill_contents(Residency& residency, Entry& entry, const Part& part, std::span<const std::byte> pattern) {
  const bool clears = is_whole(entry, part) && !entry.is_exposed() &&
                      std::ranges::all_of(pattern, [](std::byte value) { return value == std::byte{0}; });
  if (clears && !entry.block) {
    residency.backing().drop_copies(entry);
    entry.is_zeros = true;
    ++entry.version;
    return;
  }
  const Use use{&entry, write_access(entry, part)};
  WorkingSet working_set(residency, {&use, 1}, entry.name);
  cl_mem memory = entry.block.memory.get();
  if (clears || part.box || is_native_fill(pattern.size(), part.range)) {
    entry.block.last_use = residency.submit({"fill", entry.name, {&use, 1}}, [&](const Enqueue& order) {
      return clears ? enqueue_zeros(residency.driver(), order, memory, entry.shape)
                    : enqueue_fill(residency.driver(), order, memory, entry.shape, part, pattern);
    });
  } else {
    fill_by_doubling(residency, entry, part.range, pattern);
  }
  working_set.commit(entry.block.last_use);
  entry.is_zeros = clears;
}

}  // namespace tandem::detail
