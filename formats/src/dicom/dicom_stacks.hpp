#pragma once

// How the frames of a folder make up volumes.

#include <tandem/io/detail/format_table.hpp>

#include "dicom/dicom_file.hpp"

namespace tandem::formats {

struct DicomSlice {
  const DicomFile* file;
  const DicomFrame* frame;
};

/// The slices that share one position. They are ordered by echo, and then by time.
struct DicomPlace {
  glm::dvec3 position;
  std::vector<DicomSlice> slices;
};

/// Parallel slices of one series and one size, with equally many at each place.
struct DicomStack {
  /// In the order of the slices' normal.
  std::vector<DicomPlace> places;
  std::size_t echoes = 1;
  /// Whether the files gave the positions. Otherwise they follow from the order of the slices.
  bool is_placed = true;

  const DicomSlice& first() const { return places[0].slices[0]; }
};

/// Returns them in the order of their series' numbers. They point into `files`.
std::vector<DicomStack> stack_dicom_slices(const std::vector<DicomFile>& files);

/// The volume of a stack. `info` has the name, the part and its note.
io::SharedVolume open_dicom_stack(std::shared_ptr<const std::vector<DicomFile>> files, DicomStack stack,
                                  VolumeInfo info);

}  // namespace tandem::formats
