#include <tandem/core/detail/system_file.hpp>
#include <tandem/core/detail/windows_api.hpp>

#include "benchmark.hpp"
#include "landscape_file.hpp"

namespace tandem::bench {

// Opening a file without buffering makes Windows drop what it has cached of it.
void drop_from_page_cache(const std::filesystem::path& path) {
  require(sync_file(path) && windows::open(path, {.access = GENERIC_READ, .flags = FILE_FLAG_NO_BUFFERING}),
          "the file can be dropped from the page cache");
}

}  // namespace tandem::bench
