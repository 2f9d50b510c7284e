#include "runtime/change_watch.hpp"

#include "residency/working_set.hpp"

namespace tandem::detail {
namespace {

bool has_changed(Comparison found, bool is_declared_changed) {
  return found == Comparison::unknown ? is_declared_changed : found == Comparison::different;
}

}  // namespace

bool ChangeWatch::note(const std::shared_ptr<const void>& handle, Entry& entry) {
  const auto [place, is_new] = watched_.try_emplace(&entry, handle, entry.copies.version(), entry.bytes());
  const Watched& watched = place->second;
  // Whoever has its cl_mem may write it at any time.
  if (is_new && entry.is_exposed()) before_use(entry, Access::read_write);
  if (is_new || !watched.checksum) return entry.copies.version() != watched.version;

  const Use use{&entry, Access::read};
  WorkingSet working_set(residency_, {&use, 1}, entry.name);
  const Comparison found = residency_.checksummer().compare(watched.checksum, entry.memory(), watched.bytes);
  working_set.commit(residency_.timeline().issue());
  return has_changed(found, entry.copies.version() != watched.version);
}

bool ChangeWatch::note(const std::shared_ptr<const void>& handle, ExternalMemory& memory, ByteRange range) {
  Watched& watched = watched_.try_emplace(&memory, handle, memory.version(), range.end()).first->second;
  if (!watched.checksum) {
    watched.bytes = std::max(watched.bytes, range.end());
    return memory.version() != watched.version;
  }
  memory.prepare(Access::read, {0, watched.bytes});
  const Comparison found = residency_.checksummer().compare(watched.checksum, memory.handle(), watched.bytes);
  return has_changed(found, memory.version() != watched.version);
}

ChangeWatch::Watched* ChangeWatch::lacking_checksum(const void* memory, std::uint64_t version,
                                                    Access access) {
  const auto found = watched_.find(memory);
  if (found == watched_.end() || access == Access::overwrite) return nullptr;
  Watched& watched = found->second;
  return !watched.checksum && watched.version == version && watched.bytes != 0 ? &watched : nullptr;
}

void ChangeWatch::before_use(Entry& entry, Access access) {
  Watched* const watched =
      entry.shape.image ? nullptr : lacking_checksum(&entry, entry.copies.version(), access);
  if (watched == nullptr) return;
  watched->checksum = residency_.checksummer().start(entry.memory(), watched->bytes);
  entry.note_use(residency_.timeline().issue());
}

void ChangeWatch::before_use(ExternalMemory& memory, Access access) {
  Watched* const watched = memory.layout() ? nullptr : lacking_checksum(&memory, memory.version(), access);
  if (watched == nullptr) return;
  memory.prepare(Access::read, {0, watched->bytes});
  watched->checksum = residency_.checksummer().start(memory.handle(), watched->bytes);
}

}  // namespace tandem::detail
