#pragma once

#include <memory>

#include <tandem/engine/point_cloud.hpp>
#include <tandem/engine/shader.hpp>
#include <tandem/engine/views.hpp>
#include <tandem/engine/volume.hpp>

#include "scene/view.hpp"

namespace tandem::engine {

// Each checks a program's description and makes its View. It throws `invalid_argument` for arrays that do not
// suit the view or each other, and for a number that makes no sense.
std::shared_ptr<View> make_view(const Points& view);
std::shared_ptr<View> make_view(const Lines& view);
std::shared_ptr<View> make_view(const Mesh& view);
std::shared_ptr<View> make_view(const Arrows& view);
std::shared_ptr<View> make_view(const Field& view);
std::shared_ptr<View> make_view(const Axes& view);
std::shared_ptr<View> make_view(const Label& view);
std::shared_ptr<View> make_view(const Triad& view);
std::shared_ptr<View> make_view(const ScaleBar& view);
std::shared_ptr<View> make_view(const Cloud& view);
std::shared_ptr<View> make_view(const Volume& view);
std::shared_ptr<View> make_view(const Slice& view);
std::shared_ptr<View> make_view(const Shaded& view);
std::shared_ptr<View> make_view(const GlCalls& view);
std::shared_ptr<View> make_view(const AmbientOcclusion& view);

/// Lines that hide nothing and lie under all that is translucent, whatever their alpha. That is right for
/// those behind the data, and spares a frame the memory for translucent fragments.
std::shared_ptr<View> make_backdrop(const Lines& view);

}  // namespace tandem::engine
