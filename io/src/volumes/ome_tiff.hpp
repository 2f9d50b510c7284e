#pragma once

#include "volumes/ome_xml.hpp"
#include "volumes/tiff_file.hpp"

namespace tandem::io {

/// Opens one image of a set of OME-TIFF files. `document` comes from the file `member` of that set, and
/// `pages` are those of that file, if it is a TIFF. The user named it, or its folder, as `name`.
///
/// Returns null if the document does not say where its planes are, and does not account for exactly these
/// pages.
SharedVolume open_ome_tiff(const std::filesystem::path& name, const std::filesystem::path& member,
                           const std::vector<TiffPage>& pages, OmeDocument document, std::string_view part);

}  // namespace tandem::io
