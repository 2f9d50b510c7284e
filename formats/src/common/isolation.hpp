#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include <tandem/core/bytes.hpp>

namespace tandem::formats {

/// Runs `parse` in a copy of this process, and returns its result or throws its Error. HDF5, NetCDF and
/// Assimp crash or loop on some damaged files, and here that becomes an Error which names `path`.
///
/// The copy prints nothing, and has only the calling thread. So load the library first, and hold any lock
/// that guards it.
std::string parse_in_isolation(const std::filesystem::path& path, const std::function<std::string()>& parse);

/// Called from `parse`, this grants the processor time and the memory that so much input can need. Without it
/// there are 5 seconds and 1 GiB.
void allow_for_input(Bytes size);

}  // namespace tandem::formats
