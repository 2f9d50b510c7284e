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

/// The columns that are used, with each role at most once. Red, green and blue are all there or all absent.
using Columns = std::vector<Column>;

/// Assigns roles by the names in a header, in any letter case and with any unit: "X", "easting (m)",
/// "diffuse_red". Returns nothing unless x and y are found.
std::optional<Columns> columns_by_name(std::span<const std::string> names);

/// The role that one name has by itself, if any.
std::optional<Role> role_named(std::string_view name);

/// Whether a name says that its column numbers or names the points, as "id" and "Point No" do, or is empty.
bool names_a_counter(std::string_view name);

/// Splits the user's list, `PointFileOptions::columns`, into names.
std::vector<std::string> names_in_option(std::string_view list);

/// Assigns roles by the user's list. Throws `usage` unless that suits a table of `width` columns.
Columns columns_from_option(std::string_view list, std::size_t width);

/// Assigns roles by the values in the first rows of a table that has no names. NaN stands for a cell that is
/// not a number. Throws if there are two likely readings.
Columns columns_by_value(const std::filesystem::path& path, const std::vector<std::vector<double>>& rows);

/// Records in `info` that the file supplies `role`.
void note_role(Role role, PointSourceInfo& info);

/// Converts a number to a class. One that is out of range gives 0, which means "never classified".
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

// The next two functions find out which axis is up.

// Each sets `z_is_up` or `y_is_up` only if neither is set yet, so pass the most reliable text first.

/// Looks at the names of a table's columns, such as "elevation_m", "Y (height)" or "northing". It also notes
/// whether they name degrees, units or a depth.
void note_up_from_names(std::span<const std::string> names, const Columns& columns, PointSourceInfo& info);

/// Looks at a comment or a title, such as "Z-up" or "up axis: Y".
void note_up_from_remark(std::string_view remark, PointSourceInfo& info);

}  // namespace tandem::io
