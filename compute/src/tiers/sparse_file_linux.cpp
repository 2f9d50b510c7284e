#include "tiers/sparse_file.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

namespace tandem::detail {

bool is_in_memory(const Descriptor& file) {
  struct statfs system{};
  return fstatfs(file.get(), &system) == 0 && (system.f_type == TMPFS_MAGIC || system.f_type == RAMFS_MAGIC);
}

void punch_hole(const Descriptor& file, ByteRange range) {
  fallocate(file.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(range.offset),
            static_cast<off_t>(range.size));
}

bool make_empty(const Descriptor& file) { return ftruncate(file.get(), 0) == 0; }

void start_reading(const Descriptor& file, ByteRange range) {
  posix_fadvise(file.get(), static_cast<off_t>(range.offset), static_cast<off_t>(range.size),
                POSIX_FADV_WILLNEED);
}

}  // namespace tandem::detail
