// Reads a file's header with DCMTK, and finds where the pixels of each frame lie.

#include "dicom/dcmtk.hpp"

#include <dcmtk/dcmdata/dcistrmf.h>

#include <tandem/core/stop_scope.hpp>
#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/text.hpp>

namespace tandem::formats {
namespace {

constexpr std::uint32_t undefined_length = 0xFFFFFFFF;
constexpr int most_frames = 1 << 20;

void refuse_other_kinds(DcmItem& data, const std::filesystem::path& path) {
  const auto refuse = [&](std::string_view kind, std::string_view converter) {
    throw io::format_error(path, "is {}, which Tandem does not read. Convert it with {}.", kind, converter);
  };
  if (text_of(&data, DCM_ImageType).find("MOSAIC") != std::string::npos)
    refuse("a Siemens mosaic of slices", "`dcm2niix FOLDER`");
  if (data.tagExists(DCM_TotalPixelMatrixColumns)) refuse("a whole-slide DICOM image", "`bioformats2raw`");
  if (data.tagExists(DCM_SegmentSequence) || number_of(&data, DCM_BitsAllocated) == 1)
    refuse("a DICOM segmentation", "dcmqi's `segimage2itkimage`");
}

DicomPixels read_pixel_form(DcmItem& data, const std::filesystem::path& path, bool is_float) {
  const auto count_of = [&](const DcmTagKey& tag, int otherwise) {
    return static_cast<int>(std::clamp(number_of(&data, tag).value_or(otherwise), 0.0, 65535.0));
  };
  const int bits = count_of(DCM_BitsAllocated, 0);
  const char* const kind = is_float ? "float" : count_of(DCM_PixelRepresentation, 0) == 1 ? "int" : "uint";
  const std::optional<ScalarType> type = io::parse_scalar_type(fmt::format("{}{}", kind, bits));
  DicomPixels pixels{.columns = count_of(DCM_Columns, 0),
                     .rows = count_of(DCM_Rows, 0),
                     .samples = count_of(DCM_SamplesPerPixel, 1),
                     .bits_stored = is_float ? bits : count_of(DCM_BitsStored, bits),
                     .is_planar = count_of(DCM_PlanarConfiguration, 0) == 1,
                     .colors = text_of(&data, DCM_PhotometricInterpretation)};
  pixels.high_bit = is_float ? bits - 1 : std::max(count_of(DCM_HighBit, 0), pixels.bits_stored - 1);
  if (!type || pixels.columns == 0 || pixels.rows == 0 || (pixels.samples != 1 && pixels.samples != 3) ||
      pixels.bits_stored == 0 || pixels.high_bit >= bits) {
    throw io::damaged_file(path, "no image has {} by {} pixels of {} samples, with {} of {} bits",
                           pixels.columns, pixels.rows, pixels.samples, pixels.bits_stored, bits);
  }
  pixels.type = *type;
  if (pixels.frame_size() > gib) throw io::over_limit(path, "a frame of more than 1 GiB");
  return pixels;
}

// Encapsulated pixels are a list of items. The first is a table of the offsets of the frames, and may be
// empty.
std::vector<ByteRange> read_items(const io::File& file, Bytes at) {
  using namespace std::string_view_literals;
  std::vector<ByteRange> items;
  while (true) {
    file.require(at, 8, "its pixels");
    const std::string header = file.read_some(at, 8);
    if (header.starts_with("\xFE\xFF\xDD\xE0"sv) && items.size() > 1) return items;
    if (!header.starts_with("\xFE\xFF\x00\xE0"sv))
      throw io::damaged_file(file.path(), "its compressed pixels are not a list of fragments");
    items.push_back({at + 8, io::load<std::uint32_t>(&header[4], std::endian::little)});
    at += 8 + items.back().size;
  }
}

// Where a frame has several fragments, its first starts with the signature of JPEG or of JPEG 2000.
std::vector<std::vector<ByteRange>> fragments_by_frame(const io::File& file, Bytes start, std::size_t count) {
  const std::vector<ByteRange> items = read_items(file, start);
  std::vector<std::vector<ByteRange>> frames;
  for (const ByteRange& fragment : std::span(items).subspan(1)) {
    const auto starts_image = [&] {
      const std::string bytes = file.read_some(fragment.offset, 8);
      return bytes.starts_with("\xFF\xD8\xFF") || bytes.starts_with("\xFF\x4F\xFF\x51") ||
             bytes.ends_with("jP  ");
    };
    if (frames.empty() || (count > 1 && (items.size() == count + 1 || starts_image()))) frames.emplace_back();
    frames.back().push_back(fragment);
  }
  if (frames.size() != count)
    throw io::damaged_file(file.path(), "it counts {} frames, and holds {}", count, frames.size());
  return frames;
}

// The element of the pixels, at whose value DCMTK has stopped.
struct PixelElement {
  Bytes offset = 0;
  std::uint32_t length = 0;
  bool is_float = false;
};

std::optional<PixelElement> pixel_element_before(const io::File& file, Bytes offset,
                                                 bool has_explicit_types) {
  const Bytes header_size = has_explicit_types ? 12 : 8;
  const std::string header = file.read_some(offset - std::min(offset, header_size), header_size);
  if (header.size() < header_size || !header.starts_with("\xE0\x7F")) return std::nullopt;
  return PixelElement{offset, io::load<std::uint32_t>(&header[header_size - 4], std::endian::little),
                      header[2] != 0x10};
}

void note_meaning_of_values(DcmItem& data, DicomFile& file) {
  if (text_of(&data, DCM_Modality) == "CT") file.value_unit = "HU";
  if (text_of(&data, DCM_Units) == "BQML") file.value_unit = "Bq/ml";
  if (text_of(&data, DCM_DoseUnits) == "GY") file.value_unit = "Gy";
  if (file.pixels.colors == "MONOCHROME1")
    file.remarks.emplace_back("is meant to be shown with its least value white");
  if (file.pixels.colors == "PALETTE COLOR")
    file.remarks.emplace_back("has a palette, and its values are indices into that");
  if (data.tagExists(DCM_ModalityLUTSequence))
    file.remarks.emplace_back("has a modality table, which is not applied");
}

void read_image(DcmDataset& data, const io::File& bytes, const std::optional<PixelElement>& element,
                DicomFile& file) {
  refuse_other_kinds(data, file.path);
  const std::string transfer_syntax = file.pixels.transfer_syntax;
  DicomPixels& pixels = file.pixels = read_pixel_form(data, file.path, element && element->is_float);
  pixels.transfer_syntax = transfer_syntax;
  note_meaning_of_values(data, file);
  const double declared = std::max(number_of(&data, DCM_NumberOfFrames).value_or(1), 1.0);
  if (declared > most_frames) throw io::over_limit(file.path, "more than {} frames", most_frames);
  const auto count = static_cast<std::size_t>(declared);

  std::vector<std::vector<ByteRange>> fragments;
  if (element && element->length == undefined_length) {
    pixels.form = DicomPixels::Form::encapsulated;
    fragments = fragments_by_frame(bytes, element->offset, count);
  } else {
    pixels.form =
        element && !pixels.colors.starts_with("YBR") ? DicomPixels::Form::plain : DicomPixels::Form::other;
    DcmElement* loaded = nullptr;
    data.findAndGetElement(DCM_PixelData, loaded);
    const Bytes length = element ? element->length : loaded->getLengthField();
    const Bytes size = pixels.colors == "YBR_FULL_422" ? pixels.frame_size() / 3 * 2 : pixels.frame_size();
    if (element) bytes.require(element->offset, length, "its pixels");
    // Some writers pad the pixels. More than a few bytes that are not whole rows mean a wrong width.
    const Bytes excess = length - count * size;
    if (excess >= 4)
      file.remarks.emplace_back("has more pixels than its header counts, and the rest is left out");
    if (length < count * size || (excess >= 4 && (excess >= size || excess % (size / pixels.rows) != 0)))
      throw io::damaged_file(file.path, "its header describes {} bytes of pixels, and it has {}",
                             count * size, length);
    for (std::size_t i = 0; i < count; ++i)
      fragments.push_back({{(element ? element->offset : 0) + i * size, size}});
  }
  file.frames = read_dicom_frames(data, count, file);
  for (std::size_t i = 0; i < count; ++i) file.frames[i].fragments = std::move(fragments[i]);
}

void read_header(DicomFile& file) {
  const io::File bytes(file.path);
  file.source.emplace(file.path);
  DcmFileFormat parsed;
  DcmDataset& data = *parsed.getDataset();
  DcmInputFileStream stream(file.path.string().c_str());
  parsed.transferInit();
  OFCondition status =
      parsed.readUntilTag(stream, EXS_Unknown, EGL_noChange, DCM_MaxReadLength, DCM_FloatPixelData);
  parsed.transferEnd();
  const DcmXfer syntax(data.getOriginalXfer());
  std::optional<PixelElement> element;
  if (syntax.isBigEndian() || syntax.getStreamCompression() != ESC_none) {
    status = parsed.loadFile(file.path.string().c_str());
  } else if (status.good()) {
    element = pixel_element_before(bytes, static_cast<Bytes>(stream.tell()), syntax.isExplicitVR());
  }
  DcmDataset& whole = *parsed.getDataset();
  if (status.bad()) throw io::damaged_file(file.path, "it is cut, or is not DICOM ({})", status.text());
  file.pixels.transfer_syntax = text_of(parsed.getMetaInfo(), DCM_TransferSyntaxUID);
  file.instance_uid = text_of(&whole, DCM_SOPInstanceUID);
  file.series_number = parse_number<std::int64_t>(text_of(&whole, DCM_SeriesNumber));
  if (element || whole.tagExists(DCM_PixelData)) {
    file.series_uid = text_of(&whole, DCM_SeriesInstanceUID);
    return read_image(whole, bytes, element, file);
  }
  std::string kind = text_of(parsed.getMetaInfo(), DCM_MediaStorageSOPClassUID);
  if (kind.empty()) kind = text_of(&whole, DCM_SOPClassUID);
  if (kind.empty() || whole.card() == 0 || dcmIsImageStorageSOPClassUID(kind.c_str()) ||
      whole.tagExists(DCM_BitsAllocated))
    throw io::cut_file(file.path, "it ends before its pixels");
}

}  // namespace

DicomFile read_dicom_file(const std::filesystem::path& path) {
  start_dcmtk();
  DicomFile file{path};
  try {
    read_header(file);
  } catch (const Error& error) {
    StopScope::throw_if_stopped();
    file.frames.clear();
    file.fault = error;
  }
  return file;
}

}  // namespace tandem::formats
