#include "internals.hpp"
#include "views/views.hpp"

namespace tandem::engine {
namespace {

Array array_in(const Paint& paint) {
  if (const auto* mapped = std::get_if<ColorBy>(&Internals::content(paint))) return mapped->values;
  const auto* colors = std::get_if<Array>(&Internals::content(paint));
  return colors != nullptr ? *colors : Array();
}

Array array_in(const VoxelSource& source) {
  const auto* grid = std::get_if<Grid>(&source);
  return grid != nullptr ? grid->values : Array();
}

}  // namespace

std::vector<Array> arrays_of(const Points& view) {
  return {view.positions, view.radii, array_in(view.color), Internals::device_count(view.count)};
}

std::vector<Array> arrays_of(const Lines& view) {
  return {view.positions, view.indices, array_in(view.color), Internals::device_count(view.count)};
}

std::vector<Array> arrays_of(const Mesh& view) {
  return {view.positions, view.normals, view.indices, array_in(view.color),
          Internals::device_count(view.count)};
}

std::vector<Array> arrays_of(const Arrows& view) {
  return {view.positions, view.vectors, array_in(view.color), Internals::device_count(view.count)};
}

std::vector<Array> arrays_of(const Field& view) { return {view.values, view.colors}; }
std::vector<Array> arrays_of(const Volume& view) { return {array_in(view.data)}; }
std::vector<Array> arrays_of(const Slice& view) { return {array_in(view.data)}; }

std::vector<Array> arrays_of(const Shaded& view) {
  std::vector<Array> arrays = view.attributes;
  arrays.insert(arrays.end(), view.buffers.begin(), view.buffers.end());
  arrays.insert(arrays.end(), view.textures.begin(), view.textures.end());
  arrays.push_back(Internals::device_count(view.count));
  return arrays;
}

}  // namespace tandem::engine
