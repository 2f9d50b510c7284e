#pragma once

#include <laszip/laszip_api.h>

#include <span>

namespace tandem::formats {

/// Fills `record` with the bytes that an uncompressed file of this point format has for a decoded point.
void pack_las_record(const laszip_point& point, unsigned format, std::span<std::byte> record);

}  // namespace tandem::formats
