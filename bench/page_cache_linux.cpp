#include <fcntl.h>
#include <unistd.h>

#include <tandem/core/detail/descriptor.hpp>

#include "benchmark.hpp"
#include "landscape_file.hpp"

namespace tandem::bench {

void drop_from_page_cache(const std::filesystem::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  require(file && fsync(file.get()) == 0 && posix_fadvise(file.get(), 0, 0, POSIX_FADV_DONTNEED) == 0,
          "the file can be dropped from the page cache");
}

}  // namespace tandem::bench
