#pragma once

#include "arrays/catalog.hpp"

namespace tandem::formats {

/// The names of an Imaris file's data sets start with this, and go on as in "0/TimePoint 0/Channel 0/Data".
inline constexpr std::string_view imaris_prefix = "/DataSet/ResolutionLevel ";

bool is_imaris(const Catalog& catalog);
/// All those data sets as one volume. Their entries must have the attributes of the groups that describe
/// them.
io::SharedVolume open_imaris(Catalog catalog);

}  // namespace tandem::formats
