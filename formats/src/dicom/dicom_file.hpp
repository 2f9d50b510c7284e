#pragma once

// What is kept of a DICOM file. Only geometry, numbering and the form of the pixels are read, so nothing that
// names or dates a patient can reach a message, a report or a cache.

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <string>
#include <vector>

#include <tandem/io/volume_source.hpp>

#include "common/stored_array.hpp"

namespace tandem::formats {

struct DicomPixels {
  int columns = 0;
  int rows = 0;
  int samples = 1;
  ScalarType type{};
  /// Which bits of each sample hold its value.
  int bits_stored = 0;
  int high_bit = 0;
  /// Whether the samples lie in planes, rather than side by side.
  bool is_planar = false;
  /// The photometric interpretation, such as "MONOCHROME2".
  std::string colors;
  std::string transfer_syntax;
  /// A plain frame can be read in place. An encapsulated one is compressed. DCMTK loads any other.
  enum class Form { plain, encapsulated, other } form{};

  Bytes frame_size() const { return size_of(type) * columns * rows * samples; }
};

struct ByteRange {
  Bytes offset = 0;
  Bytes size = 0;
};

/// One image. Vectors are in millimetres, towards the patient's left, back and head.
struct DicomFrame {
  std::optional<glm::dvec3> position;
  /// The directions in which the column and the row count up.
  glm::dvec3 across{-1, 0, 0};
  glm::dvec3 down{0, -1, 0};
  /// Whether the file gives those two directions.
  bool is_oriented = false;
  glm::dvec2 spacing{1};
  /// Whether the file gives that spacing. If not, it only has the shape of a pixel.
  bool is_calibrated = false;
  /// The nominal distance to the next slice, or 0.
  double thickness = 0;
  double slope = 1;
  double intercept = 0;
  /// "MAGNITUDE" or "PHASE" and so on, cut to the first letter.
  char component = 'M';
  /// Frames at one position are told apart by these, the first of which makes channels.
  double echo = 0;
  double temporal_position = 0;
  double acquisition = 0;
  double instance = 0;
  /// Its number within its file, and where its pixels lie there, unless DCMTK loads them.
  std::size_t index = 0;
  std::vector<ByteRange> fragments;
};

struct DicomFile {
  std::filesystem::path path;
  /// It is absent for a file that is not DICOM.
  std::optional<VolumeIdentity::File> source;
  std::string series_uid;
  std::string instance_uid;
  std::optional<std::int64_t> series_number;
  std::string value_unit;
  /// Clauses that follow the volume's name in a note.
  std::vector<std::string_view> remarks;
  DicomPixels pixels;
  /// It has none if it is no image, as reports and directories are not, or if it has a fault.
  std::vector<DicomFrame> frames;
  /// Why it cannot be read. This is thrown only if the file may belong to the series that is opened.
  std::optional<Error> fault;
};

/// Reads all but the pixels. Any thread may call it.
DicomFile read_dicom_file(const std::filesystem::path& path);

/// Returns the samples of a frame that is not plain, side by side, in this machine's byte order, and as RGB
/// if they are colours. Any thread may call it.
ByteBuffer decode_dicom_frame(const DicomFile& file, const DicomFrame& frame);

/// Decodes a JPEG 2000 frame in the same way, but for colours. Returns no bytes if it is damaged.
ByteBuffer decode_jpeg_2000(std::span<const std::byte> packed, const DicomPixels& pixels);

}  // namespace tandem::formats
