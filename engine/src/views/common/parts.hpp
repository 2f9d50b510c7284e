#pragma once

#include <string>
#include <vector>

#include "scene/view.hpp"

namespace tandem::engine {

inline bool is_translucent(FragmentPart part) { return part >= FragmentPart::translucent; }

/// Whether every element is translucent, as far as the host can tell.
bool is_all_translucent(const Paint& paint);

/// Whether any of its colours is neither opaque nor clear.
bool has_translucent_color(const ColorBy& mapped);
bool has_clear_color(const ColorBy& mapped);

/// The parts in which a view with this paint is drawn. Only the device knows whether an array of colours has
/// any alpha below 1, so a window notices a change in that some frames late. See ExtentWatch.
std::vector<FragmentPart> parts_of(const ViewContext& context, const Paint& paint, const Count& count);

/// A text that tells paints apart, for View::description.
std::string describe(const Paint& paint);

}  // namespace tandem::engine
