#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <string_view>
#include <tandem/io/points.hpp>

namespace tandem::io {

/// The parts of a PointRecord that a file can supply.
enum class Role { x, y, z, red, green, blue, intensity, classification };

struct Column {
  Role role;
  std::size_t index;
};

/// The columns that are used, each role at most once. Colour is whole or absent.
using Columns = std::vector<Column>;

/// By their names in a header, in any letter case and with any unit: "X", "easting (m)", "diffuse_red".
/// Nothing unless x and y are found.
std::optional<Columns> columns_by_name(std::span<const std::string> names);

/// The names in the user's list, as in PointFileOptions.
std::vector<std::string> names_in_option(std::string_view list);

/// By the user's list, as in PointFileOptions. Throws `usage` unless it suits a table `width` wide.
Columns columns_from_option(std::string_view list, std::size_t width);

/// By the values in the first rows of a table with no names, where NaN stands for any other text. Throws
/// if there are two likely readings.
Columns columns_by_value(const std::filesystem::path& path, const std::vector<std::vector<double>>& rows);

/// Records in `info` that the file supplies `role`.
void note_role(Role role, PointSourceInfo& info);

/// 0, "never classified", for a number that is no class.
template <class T>
std::uint8_t class_of(T number) {
  const auto value = static_cast<double>(number);
  return value >= 0 && value < 256 ? static_cast<std::uint8_t>(number) : std::uint8_t{0};
}

inline void assign(PointRecord& point, Role role, double value) {
  switch (role) {
    case Role::x: point.position.x = value; break;
    case Role::y: point.position.y = value; break;
    case Role::z: point.position.z = value; break;
    case Role::red: point.color.r = static_cast<float>(value); break;
    case Role::green: point.color.g = static_cast<float>(value); break;
    case Role::blue: point.color.b = static_cast<float>(value); break;
    case Role::intensity: point.intensity = value; break;
    case Role::classification: point.classification = class_of(value); break;
  }
}

// What a file of points says about which way is up.

// Each sets `z_is_up` or `y_is_up` if its text tells, and neither is set yet. So call the surest first.

/// From the names of a table's columns, such as "elevation_m", "Y (height)" or "northing". They also
/// tell of degrees and depths.
void note_up_from_names(std::span<const std::string> names, const Columns& columns, PointSourceInfo& info);

/// From a comment or title, such as "Z-up" or "up axis: Y".
void note_up_from_remark(std::string_view remark, PointSourceInfo& info);

}  // namespace tandem::io
