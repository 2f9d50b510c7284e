#pragma once

#include <cstddef>
#include <filesystem>

namespace tandem::bench {

/// Writes LAS 1.2 with point format 3. Generating points is slower than reading them, so one landscape of
/// `count` points is repeated, in rows of `across` copies.
void write_las(const std::filesystem::path& path, std::size_t count, std::size_t across,
               std::size_t rows = 1);

/// Makes the next reads of a file come from its disk, unless its file system is in memory.
void drop_from_page_cache(const std::filesystem::path& path);

}  // namespace tandem::bench
