// Which of a file's arrays are parts, and which of those is opened.

#include <algorithm>
#include <set>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/parts.hpp>
#include <tandem/io/detail/text.hpp>

#include "arrays/catalog.hpp"

namespace tandem::formats {
namespace {

struct CatalogPart {
  std::string name;
  /// A matrix of three columns can be opened as either.
  const CatalogEntry* grid = nullptr;
  std::optional<PointTable> table;
  std::uint64_t values = 0;

  FileKind kind() const { return table ? FileKind::points : FileKind::volume; }
};

std::vector<CatalogPart> parts_of(const Catalog& catalog) {
  // Cell bounds and the coordinates of a curved grid only describe other arrays.
  std::set<std::string, std::less<>> auxiliary;
  for (const CatalogEntry& entry : catalog.entries) {
    const std::string names = entry.text("bounds") + ' ' + entry.text("coordinates");
    for (const std::string_view name : split_words(names)) auxiliary.emplace(name);
  }
  std::vector<CatalogPart> parts;
  std::set<const CatalogEntry*> in_tables;
  for (const PointTable& table : point_tables(catalog)) {
    const CatalogEntry* const first = table.entries[0];
    parts.push_back({table.name, first->shape.size() == 2 ? first : nullptr, table, table.count * 3});
    in_tables.insert(first);
  }
  for (const CatalogEntry& entry : catalog.entries) {
    if (entry.is_plain() && entry.shape.size() >= 2 && !in_tables.contains(&entry))
      parts.push_back({.name = entry.name, .grid = &entry, .values = element_count(entry.shape)});
  }
  for (CatalogPart& part : parts) {
    if (auxiliary.contains(last_name(part.name))) part.values = 0;
  }
  if (parts.empty()) {
    throw io::format_error(
        catalog.path,
        "has no array of numbers with two or more axes, and no lists named x, y and z. Check "
        "that the export held the data.");
  }
  return parts;
}

// The lists "/scan/X,Y,Z" also go by the name of their group, or of any one of them.
std::string_view spelled_out(std::string_view wanted, const std::vector<CatalogPart>& parts) {
  const auto is_wanted = [&](std::string_view name) {
    return name == wanted || (name.starts_with('/') && name.substr(1) == wanted);
  };
  if (wanted.empty() || std::ranges::any_of(parts, is_wanted, &CatalogPart::name)) return wanted;
  for (const CatalogPart& part : parts) {
    if (!part.table) continue;
    const std::string_view name = part.name;
    if (is_wanted(name.substr(0, name.rfind('/'))) ||
        std::ranges::any_of(part.table->entries, is_wanted, &CatalogEntry::name))
      return name;
  }
  return wanted;
}

io::PartChoice choose_among(const Catalog& catalog, const std::vector<CatalogPart>& parts,
                            std::string_view wanted, std::optional<FileKind> kind) {
  // The velocities of particles are as many as their positions.
  const auto largest = std::ranges::max_element(parts, {}, [&](const CatalogPart& part) {
    const bool has_positions =
        io::is_one_of(to_lower(last_name(part.name)), "coordinates|coords|position|positions|pos|points|xyz");
    return std::tuple(part.kind() == kind, part.values, has_positions);
  });
  std::vector<std::string> names(parts.size());
  std::ranges::transform(parts, names.begin(), &CatalogPart::name);
  return io::choose_part(catalog.path, std::move(names), spelled_out(wanted, parts), largest - parts.begin());
}

}  // namespace

FileKind kind_in(const Catalog& catalog, std::string_view part) {
  const std::vector<CatalogPart> parts = parts_of(catalog);
  return parts[choose_among(catalog, parts, part, std::nullopt).index].kind();
}

io::SharedVolume open_volume_in(const Catalog& catalog, const VolumeFileOptions& options) {
  const std::vector<CatalogPart> parts = parts_of(catalog);
  const io::PartChoice choice = choose_among(catalog, parts, options.part, FileKind::volume);
  const CatalogPart& part = parts[choice.index];
  if (part.grid == nullptr) {
    throw io::format_error(catalog.path, "holds points in '{}', not a volume. Open it with tandem-points.",
                           io::short_excerpt(part.name));
  }
  VolumeInfo info{.name = catalog.path.string()};
  choice.record_in(info);
  return open_grid(catalog, *part.grid, std::move(info));
}

io::SharedPoints open_points_in(const Catalog& catalog, const PointFileOptions& options) {
  const std::vector<CatalogPart> parts = parts_of(catalog);
  const io::PartChoice choice = choose_among(catalog, parts, options.part, FileKind::points);
  const CatalogPart& part = parts[choice.index];
  if (!part.table) {
    throw io::format_error(catalog.path, "holds a volume in '{}', not points. Open it with tandem-volume.",
                           io::short_excerpt(part.name));
  }
  PointSourceInfo info{.name = catalog.path.string()};
  choice.record_in(info);
  return open_point_table(catalog, *part.table, options, std::move(info));
}

}  // namespace tandem::formats
