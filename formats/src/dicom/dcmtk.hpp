#pragma once

#include <dcmtk/config/osconfig.h>
#include <dcmtk/dcmdata/dctk.h>

#include "dicom/dicom_file.hpp"

namespace tandem::formats {

/// Registers DCMTK's decoders and keeps its log, which quotes attributes, from being printed.
void start_dcmtk();

/// Whether DCMTK has warned this thread of broken JPEG data since the last call. It decodes such data anyway.
bool take_jpeg_warning();

/// Each of these returns nothing if `item` is null, or the attribute is absent or empty.
/// @{
std::string text_of(DcmItem* item, const DcmTagKey& tag);
std::optional<double> number_of(DcmItem* item, const DcmTagKey& tag);
DcmItem* first_item_of(DcmItem* item, const DcmTagKey& sequence);
/// @}

/// Places and numbers the `count` frames of `data`.
std::vector<DicomFrame> read_dicom_frames(DcmItem& data, std::size_t count, DicomFile& file);

}  // namespace tandem::formats
