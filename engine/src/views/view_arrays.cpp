#include <tandem/engine/detail/view_arrays.hpp>

#include <tandem/engine/shader.hpp>
#include <tandem/engine/views.hpp>
#include <tandem/engine/volume.hpp>

namespace tandem::engine {
namespace {

Array array_in(const Paint& paint) {
  if (const auto* mapped = std::get_if<ColorBy>(&paint.content())) return mapped->values;
  const auto* colors = std::get_if<Array>(&paint.content());
  return colors != nullptr ? *colors : Array();
}

Array array_in(const VoxelSource& source) {
  const auto* grid = std::get_if<Grid>(&source);
  return grid != nullptr ? grid->values : Array();
}

}  // namespace

std::vector<Array> arrays_of(const Points& view) {
  return {view.positions, view.radii, array_in(view.color), view.count.on_device()};
}

std::vector<Array> arrays_of(const Lines& view) {
  return {view.positions, view.indices, array_in(view.color), view.count.on_device()};
}

std::vector<Array> arrays_of(const Mesh& view) {
  return {view.positions, view.normals, view.indices, array_in(view.color), view.count.on_device()};
}

std::vector<Array> arrays_of(const Arrows& view) {
  return {view.positions, view.vectors, array_in(view.color), view.count.on_device()};
}

std::vector<Array> arrays_of(const Field& view) { return {view.values, view.colors}; }
std::vector<Array> arrays_of(const Volume& view) { return {array_in(view.data)}; }
std::vector<Array> arrays_of(const Slice& view) { return {array_in(view.data)}; }

std::vector<Array> arrays_of(const Shaded& view) {
  std::vector<Array> arrays = view.attributes;
  arrays.insert(arrays.end(), view.buffers.begin(), view.buffers.end());
  arrays.insert(arrays.end(), view.textures.begin(), view.textures.end());
  arrays.push_back(view.count.on_device());
  return arrays;
}

}  // namespace tandem::engine
