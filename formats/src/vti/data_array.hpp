#pragma once

#include <tandem/io/detail/stored_volume.hpp>
#include "vti/vtk_xml.hpp"

namespace tandem::formats {

/// Checks that the file holds `size` bytes of `type` for a DataArray element, and returns where and how they
/// lie.
io::VoxelLayout locate_data_array(const VtkXml& xml, pugi::xml_node array, ScalarType type, Bytes size);

}  // namespace tandem::formats
