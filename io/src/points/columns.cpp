#include <tandem/io/detail/columns.hpp>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <cmath>
#include <set>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/text.hpp>

namespace tandem::io {
namespace {

using Table = std::vector<std::vector<double>>;

// The names of each Role, with the most telling first, in the form that `bare_name` gives.
constexpr std::array<std::string_view, 8> role_names = {
    "x|posx|positionx|xpos|xcoord|coordx|xcoordinate|pointx|points0|xyz0|position0|pos0|"
    "easting|east|longitude|lon|long|lng|xm|px|tx",
    "y|posy|positiony|ypos|ycoord|coordy|ycoordinate|pointy|points1|xyz1|position1|pos1|"
    "northing|north|latitude|lat|ym|py|ty",
    "z|posz|positionz|zpos|zcoord|coordz|zcoordinate|pointz|points2|xyz2|position2|pos2|"
    "elevation|elev|height|altitude|alt|zm|pz|tz|el|rl|depth|h|up",
    "red|r|diffusered|scalarred|colorr|rf|rgb0|color0",
    "green|g|diffusegreen|scalargreen|colorg|gf|rgb1|color1",
    "blue|b|diffuseblue|scalarblue|colorb|bf|rgb2|color2",
    "intensity|scalarintensity|reflectance|amplitude|i|scalar|value",
    "classification|scalarclassification|class|label"};

// A longer name that has one of these words is a coordinate too, unless another name has one as well.
constexpr std::array<std::string_view, 3> coordinate_words = {
    "x|easting|longitude|lon|lng", "y|northing|latitude|lat", "z|elevation|elev|altitude|alt|height"};

// "//X (m)" and "x_m" become "x".
std::string bare_name(std::string_view name) {
  std::string bare = to_lower(name.substr(0, name.find_first_of("([", 1)));
  const std::size_t gap = bare.find_last_of("_ /");
  if (gap != std::string::npos &&
      is_one_of(bare.substr(gap + 1), "m|mm|cm|km|um|nm|ft|feet|meters|metres|deg"))
    bare.erase(gap);
  std::erase_if(bare, [](char c) { return !is_digit(c) && (c < 'a' || c > 'z'); });
  return bare;
}

bool supplies(const Columns& columns, Role role) {
  return std::ranges::count(columns, role, &Column::role) > 0;
}

bool is_color(const Column& column) { return column.role >= Role::red && column.role <= Role::blue; }

// Three columns look like a colour if they hold whole numbers up to 65535, or fractions up to 1 that do not
// form unit normals.
bool looks_like_color(const Table& rows, std::span<const std::size_t, 3> at) {
  bool whole = true;
  bool unit_length = true;
  double largest = 0;
  for (const std::vector<double>& row : rows) {
    for (const std::size_t index : at) {
      if (row[index] < 0) return false;
      whole = whole && !(row[index] > std::floor(row[index]));
      largest = std::max(largest, row[index]);
    }
    unit_length = unit_length && std::abs(std::hypot(row[at[0]], row[at[1]], row[at[2]]) - 1) < 1e-2;
  }
  return !unit_length && largest <= (whole ? 65535 : 1);
}

// Finds coordinates that are named as surveyors do, as "E" and "N", or as in "centroid_x" and "gpsLon".
void add_looser_coordinates(std::span<const std::string> names, std::span<const std::string> bare,
                            Columns& columns) {
  const auto add = [&](Role role, std::size_t index) {
    std::erase_if(columns, [&](const Column& column) { return column.index == index; });
    columns.push_back({role, index});
  };
  const std::size_t east = std::ranges::find(bare, "e") - bare.begin();
  const std::size_t north = std::ranges::find(bare, "n") - bare.begin();
  if (std::max(east, north) < bare.size() && !supplies(columns, Role::x) && !supplies(columns, Role::y)) {
    add(Role::x, east);
    return add(Role::y, north);
  }
  for (const Role role : {Role::x, Role::y, Role::z}) {
    for (const std::string_view word : split(coordinate_words[static_cast<std::size_t>(role)], "|")) {
      const auto has_word = [&](const std::string& name) {
        return std::ranges::count(words_in(name), word) > 0;
      };
      const std::ptrdiff_t count = std::ranges::count_if(names, has_word);
      if (count == 1 && !supplies(columns, role))
        add(role, std::ranges::find_if(names, has_word) - names.begin());
      if (count > 0) break;
    }
  }
}

// Whether a column holds whole numbers that only rise: by one, or by any step while the next column has
// fractions.
bool numbers_rows(const Table& rows, std::size_t index, std::size_t next) {
  bool is_by_one = true;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i][index] != std::floor(rows[i][index]) || (i > 0 && rows[i][index] <= rows[i - 1][index]))
      return false;
    is_by_one = is_by_one && (i == 0 || rows[i][index] == rows[i - 1][index] + 1);
  }
  const bool has_fractions =
      std::ranges::any_of(rows, [&](const auto& row) { return row[next] > std::floor(row[next]); });
  return (is_by_one && rows.size() >= 5) || (has_fractions && rows.size() >= 3);
}

Columns exactly_named(std::span<const std::string> bare) {
  Columns columns;
  for (std::size_t role = 0; role < role_names.size(); ++role) {
    for (const std::string_view name : split(role_names[role], "|")) {
      const auto found = std::ranges::find(bare, name);
      if (found == bare.end()) continue;
      columns.push_back({static_cast<Role>(role), static_cast<std::size_t>(found - bare.begin())});
      break;
    }
  }
  return columns;
}

// Surveyors number their points in any order. Those numbers are whole and distinct, beside coordinates that
// are not whole.
bool labels_rows(const Table& rows, std::span<const std::size_t, 4> columns) {
  const auto has_fraction = [&](std::size_t column) {
    return std::ranges::any_of(rows, [&](const auto& row) { return row[column] > std::floor(row[column]); });
  };
  std::set<double> labels;
  for (const auto& row : rows) {
    if (std::isnan(row[columns[0]]) || !labels.insert(row[columns[0]]).second) return false;
  }
  return rows.size() > 2 && !has_fraction(columns[0]) && std::ranges::all_of(columns.last<3>(), has_fraction);
}

}  // namespace

std::optional<Columns> columns_by_name(std::span<const std::string> names) {
  std::vector<std::string> bare(names.size());
  std::ranges::transform(names, bare.begin(), bare_name);
  Columns columns = exactly_named(bare);
  if (!supplies(columns, Role::x) || !supplies(columns, Role::y)) {
    // Beside "centroid_z", a "height" is the size of an object.
    if (std::ranges::any_of(
            names, [](const std::string& name) { return std::ranges::count(words_in(name), "z") > 0; }))
      std::erase_if(
          columns, [&](const Column& column) { return column.role == Role::z && bare[column.index] != "z"; });
    add_looser_coordinates(names, bare, columns);
    std::ranges::sort(columns, {}, &Column::role);
  }
  if (!supplies(columns, Role::x) || !supplies(columns, Role::y)) return std::nullopt;
  if (std::ranges::count_if(columns, is_color) != 3) std::erase_if(columns, is_color);
  return columns;
}

std::optional<Role> role_named(std::string_view name) {
  const Columns columns = exactly_named(std::array{bare_name(name)});
  return columns.empty() ? std::nullopt : std::optional(columns.front().role);
}

bool names_a_counter(std::string_view name) {
  const std::vector<std::string> words = words_in(name);
  return trim(name).empty() ||
         (!words.empty() && is_one_of(words.back(),
                                      "id|fid|objectid|pointid|index|idx|no|nr|num|number|pt|point|name|row|"
                                      "frame|time|timestamp|unnamed"));
}

std::vector<std::string> names_in_option(std::string_view list) {
  std::vector<std::string> names;
  return boost::split(names, list, [](char c) { return c == ','; });
}

Columns columns_from_option(std::string_view list, std::size_t width) {
  const std::vector<std::string> names = names_in_option(list);
  const std::optional<Columns> columns = columns_by_name(names);
  if (!columns || names.size() > width) {
    throw make_error(ErrorCode::usage, "--columns",
                     "--columns '{}' does not suit a table of {} columns. Name them in order, with x and y "
                     "among them, as in id,x,y,z,intensity.",
                     list, width);
  }
  return *columns;
}

Columns columns_by_value(const std::filesystem::path& path, const Table& rows) {
  std::vector<std::size_t> numeric;
  for (std::size_t index = 0; index < rows.front().size(); ++index) {
    if (std::ranges::any_of(rows, [&](const auto& row) { return !std::isnan(row[index]); })) {
      numeric.push_back(index);
    }
  }
  if (numeric.size() < 2) {
    throw format_error(path, "has fewer than two columns of numbers. Give each point its x, y and z.");
  }
  if (numeric.size() > 3 &&
      (numbers_rows(rows, numeric[0], numeric[1]) || labels_rows(rows, std::span(numeric).first<4>()))) {
    throw format_error(path,
                       "is ambiguous: its first column counts up or has distinct whole numbers, so it may be "
                       "x or a point's number. "
                       "Add a header row, or pass --columns id,x,y,z or --columns x,y,z.");
  }
  Columns columns;
  for (std::size_t axis = 0; axis < std::min<std::size_t>(numeric.size(), 3); ++axis) {
    columns.push_back({static_cast<Role>(axis), numeric[axis]});
  }
  // Seven columns are PTS (x y z intensity r g b), unless the last is an opaque alpha.
  const bool pts = numeric.size() == 7 &&
                   !std::ranges::all_of(rows, [&](const auto& row) { return row[numeric[6]] == 255; });
  bool fourth_is_intensity = numeric.size() == 4 || numeric.size() == 5;
  for (const std::size_t first : {pts ? 4 : 3, pts ? 3 : 6, 4}) {
    if (first + 3 > numeric.size() || !looks_like_color(rows, std::span(numeric).subspan(first).first<3>())) {
      continue;
    }
    columns.insert(
        columns.end(),
        {{Role::red, numeric[first]}, {Role::green, numeric[first + 1]}, {Role::blue, numeric[first + 2]}});
    fourth_is_intensity = first == 4;
    break;
  }
  if (fourth_is_intensity) columns.push_back({Role::intensity, numeric[3]});
  return columns;
}

void note_role(Role role, PointSourceInfo& info) {
  info.has_color = info.has_color || role == Role::red;
  info.has_intensity = info.has_intensity || role == Role::intensity;
  info.has_classification = info.has_classification || role == Role::classification;
}

}  // namespace tandem::io
