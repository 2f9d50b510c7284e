#pragma once

#include <memory>
#include <vector>

#include <tandem/engine/point_cloud.hpp>
#include <tandem/engine/shader.hpp>
#include <tandem/engine/views.hpp>
#include <tandem/engine/volume.hpp>

namespace tandem {

namespace engine {
class Drawing;
}

// Each throws `invalid_argument` for arrays that do not suit the view or each other, or for a number that
// makes no sense.
std::shared_ptr<engine::Drawing> make_drawing(const Points& view);
std::shared_ptr<engine::Drawing> make_drawing(const Lines& view);
std::shared_ptr<engine::Drawing> make_drawing(const Mesh& view);
std::shared_ptr<engine::Drawing> make_drawing(const Arrows& view);
std::shared_ptr<engine::Drawing> make_drawing(const Field& view);
std::shared_ptr<engine::Drawing> make_drawing(const Axes& view);
std::shared_ptr<engine::Drawing> make_drawing(const Label& view);
std::shared_ptr<engine::Drawing> make_drawing(const Cloud& view);
std::shared_ptr<engine::Drawing> make_drawing(const Volume& view);
std::shared_ptr<engine::Drawing> make_drawing(const Slice& view);
std::shared_ptr<engine::Drawing> make_drawing(const Shaded& view);
std::shared_ptr<engine::Drawing> make_drawing(const GlCalls& view);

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
