#pragma once

#include "common/file.hpp"

namespace tandem::io {

enum class FileKind { las, ply, npy, nrrd, nifti, metaimage, tiff, gzip, text, unknown };

/// Tells by the first bytes, since names lie. Throws for an empty file, and for a known format that Tandem
/// does not read, saying how to convert it.
/// A MetaImage header is known by a field within its first `reach` bytes.
FileKind identify(const File& file, Bytes reach = 4 * kib);

/// The error for compressed LAS, which only its header tells from plain LAS.
Error laz_error(const std::filesystem::path& path);

/// The error for DICOM, whose older files have no signature.
Error dicom_error(const std::filesystem::path& path);

/// ".las" for "SCAN.LAS".
std::string lower_extension(const std::filesystem::path& path);

}  // namespace tandem::io
