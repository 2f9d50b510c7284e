#pragma once

// Numbers and cameras as the text that settings and sessions keep.

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <tandem/engine/options.hpp>

namespace tandem::viewer {

/// The numbers with all their digits, and spaces between them.
std::string numbers_text(std::span<const double> numbers);
/// Reads what `numbers_text` wrote. Returns nothing if `key` is absent. Throws `file_format` unless it holds
/// finite numbers, and `count` of them if that is given.
std::optional<std::vector<double>> saved_numbers(const TextValues& saved, const std::string& key,
                                                 std::optional<std::size_t> count = std::nullopt);

/// Adds keys that start with `name`, unless the camera is not aimed yet. The up axis is left out.
void save_camera(const Camera& camera, const std::string& name, TextValues& state);
/// Reads what `save_camera` wrote, and throws as `saved_numbers` does.
std::optional<Camera> saved_camera(const TextValues& saved, const std::string& name);

}  // namespace tandem::viewer
