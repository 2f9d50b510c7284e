#pragma once

#include <vector>

#include <tandem/engine/array.hpp>

namespace tandem {

struct Points;
struct Lines;
struct Mesh;
struct Arrows;
struct Field;
struct Volume;
struct Slice;
struct Shaded;

namespace engine {

// The program's arrays that a view reads when the frame ends. Those that were not given may be among them.
std::vector<Array> arrays_of(const Points& view);
std::vector<Array> arrays_of(const Lines& view);
std::vector<Array> arrays_of(const Mesh& view);
std::vector<Array> arrays_of(const Arrows& view);
std::vector<Array> arrays_of(const Field& view);
std::vector<Array> arrays_of(const Volume& view);
std::vector<Array> arrays_of(const Slice& view);
std::vector<Array> arrays_of(const Shaded& view);

/// The other views have none.
template <class View>
std::vector<Array> arrays_of(const View& /*view*/) {
  return {};
}

}  // namespace engine
}  // namespace tandem
