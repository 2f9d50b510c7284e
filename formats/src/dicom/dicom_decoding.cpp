// Decodes one frame. DCMTK gets a data set that holds nothing but that frame, so that threads share nothing.

#include "dicom/dcmtk.hpp"

#include <dcmtk/dcmdata/dccodec.h>
#include <dcmtk/dcmdata/dcpxitem.h>

#include <algorithm>
#include <glm/common.hpp>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/text.hpp>

namespace tandem::formats {
namespace {

// A frame as a decoder leaves it.
struct RawFrame {
  ByteBuffer bytes;
  Bytes sample_size = 0;
  bool is_planar = false;
  std::string colors;
};

std::vector<std::byte> read_fragments(const DicomFile& file, const DicomFrame& frame) {
  const io::File source(file.path);
  std::vector<std::byte> bytes;
  for (const ByteRange& fragment : frame.fragments) {
    bytes.resize(bytes.size() + fragment.size);
    source.read(fragment.offset, std::span(bytes).last(fragment.size));
  }
  return bytes;
}

ByteBuffer read_pixel_data(DcmItem& data, Bytes offset, Bytes size) {
  ByteBuffer bytes(size);
  DcmElement* element = nullptr;
  const bool is_read =
      data.findAndGetElement(DCM_PixelData, element).good() && offset + size <= element->getLength() &&
      element->getPartialValue(bytes.data(), static_cast<Uint32>(offset), static_cast<Uint32>(size)).good();
  return is_read ? std::move(bytes) : ByteBuffer();
}

RawFrame decompress_with_dcmtk(const DicomPixels& pixels, E_TransferSyntax syntax,
                               const std::vector<std::byte>& packed) {
  DcmDataset data;
  const auto put = [&](const DcmTagKey& tag, auto number) {
    data.putAndInsertUint16(tag, static_cast<Uint16>(number));
  };
  put(DCM_Rows, pixels.rows);
  put(DCM_Columns, pixels.columns);
  put(DCM_SamplesPerPixel, pixels.samples);
  put(DCM_PlanarConfiguration, 0);
  put(DCM_BitsAllocated, 8 * size_of(pixels.type));
  put(DCM_BitsStored, pixels.bits_stored);
  put(DCM_HighBit, pixels.high_bit);
  put(DCM_PixelRepresentation, to_string(pixels.type).starts_with("int"));
  data.putAndInsertString(DCM_PhotometricInterpretation, pixels.colors.c_str());

  // Each of these is owned by what it is inserted in.
  auto* const element = new DcmPixelData(DCM_PixelData);
  data.insert(element);
  auto* const items = new DcmPixelSequence(DCM_PixelSequenceTag);
  element->putOriginalRepresentation(syntax, nullptr, items);
  items->insert(new DcmPixelItem(DCM_PixelItemTag));
  auto* const fragment = new DcmPixelItem(DCM_PixelItemTag);
  items->insert(fragment);
  fragment->putUint8Array(reinterpret_cast<const Uint8*>(packed.data()), packed.size());

  take_jpeg_warning();
  if (data.chooseRepresentation(EXS_LittleEndianExplicit, nullptr).bad() || take_jpeg_warning()) return {};
  // A JPEG stream of 8 bits gives bytes, whatever the header says.
  const auto sample_size = static_cast<Bytes>(number_of(&data, DCM_BitsAllocated).value_or(0) / 8);
  return {read_pixel_data(data, 0, sample_size * pixels.rows * pixels.columns * pixels.samples), sample_size,
          number_of(&data, DCM_PlanarConfiguration) == 1, text_of(&data, DCM_PhotometricInterpretation)};
}

// DCMTK fills all the memory that the header claims before it looks at the stream. Two bytes of RLE give at
// most 128, and a JPEG stream has its own size in its frame header.
bool could_fill_frame(const DicomPixels& pixels, E_TransferSyntax syntax, std::span<const std::byte> packed) {
  if (syntax == EXS_RLELossless) return pixels.frame_size() <= 64 * packed.size();
  const auto word_at = [&](std::size_t at) { return io::load<std::uint16_t>(&packed[at], std::endian::big); };
  for (std::size_t at = 2; at + 9 <= packed.size() && word_at(at) >= 0xFFC0; at += 2 + word_at(at + 2)) {
    if (word_at(at) <= 0xFFC3 || word_at(at) == 0xFFF7) return word_at(at + 7) == pixels.columns;
    if (word_at(at) == 0xFFFF) break;
  }
  return true;
}

RawFrame decompress(const DicomFile& file, const DicomFrame& frame) {
  const DicomPixels& pixels = file.pixels;
  const std::string_view jpeg_family = "1.2.840.10008.1.2.4.";
  if (pixels.transfer_syntax.starts_with(jpeg_family) &&
      io::is_one_of(pixels.transfer_syntax.substr(jpeg_family.size()), "90|91|201|202|203"))
    return {decode_jpeg_2000(read_fragments(file, frame), pixels), size_of(pixels.type), false,
            pixels.colors};
  const E_TransferSyntax syntax = DcmXfer(pixels.transfer_syntax.c_str()).getXfer();
  if (!DcmCodecList::canChangeCoding(syntax, EXS_LittleEndianExplicit)) {
    throw io::format_error(
        file.path,
        "has the transfer syntax '{}', which Tandem does not read. Convert it with `gdcmconv --raw`.",
        io::short_excerpt(pixels.transfer_syntax));
  }
  const std::vector<std::byte> packed = read_fragments(file, frame);
  if (!could_fill_frame(pixels, syntax, packed)) {
    throw io::damaged_file(file.path, "its frame {} does not hold the {} by {} pixels of its header",
                           frame.index + 1, pixels.columns, pixels.rows);
  }
  return decompress_with_dcmtk(pixels, syntax, packed);
}

// In YBR_FULL_422, two pixels are stored as Y, Y, Cb, Cr.
ByteBuffer with_full_chroma(const ByteBuffer& pairs) {
  ByteBuffer whole(pairs.size() / 4 * 6);
  std::byte* next = whole.data();
  for (std::size_t at = 0; at + 4 <= pairs.size(); at += 4) {
    for (const std::size_t sample : {0, 2, 3, 1, 2, 3}) *next++ = pairs.data()[at + sample];
  }
  return whole;
}

RawFrame load_uncompressed(const DicomFile& file, const DicomFrame& frame) {
  const DicomPixels& pixels = file.pixels;
  const Bytes size = frame.fragments[0].size;
  DcmFileFormat parsed;
  if (parsed.loadFile(file.path.string().c_str()).bad()) return {};
  ByteBuffer bytes = read_pixel_data(*parsed.getDataset(), frame.index * size, size);
  // DCMTK has swapped the bytes of each 16-bit word, which leaves the words of a longer number to be swapped.
  if (const Bytes sample = size_of(pixels.type);
      sample > 2 && DcmXfer(parsed.getDataset()->getOriginalXfer()).isBigEndian()) {
    io::to_native_order(bytes.span(), ScalarType::uint16, std::endian::big);
    io::to_native_order(bytes.span(), pixels.type, std::endian::big);
  }
  if (size < pixels.frame_size()) bytes = with_full_chroma(bytes);
  return {std::move(bytes), size_of(pixels.type), pixels.is_planar, pixels.colors};
}

void convert_ybr_to_rgb(std::span<std::byte> samples) {
  for (std::size_t at = 0; at < samples.size(); at += 3) {
    const auto sample = [&](std::size_t i) { return static_cast<float>(samples[at + i]); };
    const float blue = sample(1) - 128;
    const float red = sample(2) - 128;
    const glm::vec3 rgb =
        sample(0) + glm::vec3(1.402F * red, -0.344136F * blue - 0.714136F * red, 1.772F * blue);
    for (int i = 0; i < 3; ++i)
      samples[at + i] = static_cast<std::byte>(std::lround(std::clamp(rgb[i], 0.0F, 255.0F)));
  }
}

}  // namespace

ByteBuffer decode_dicom_frame(const DicomFile& file, const DicomFrame& frame) {
  const DicomPixels& pixels = file.pixels;
  RawFrame raw = pixels.form == DicomPixels::Form::encapsulated ? decompress(file, frame)
                                                                : load_uncompressed(file, frame);
  const Bytes sample_size = size_of(pixels.type);
  const Extents shape = {Bytes{1} * pixels.rows * pixels.columns, static_cast<Bytes>(pixels.samples)};
  if (raw.bytes.size() == 0 || raw.bytes.size() != element_count(shape) * raw.sample_size ||
      raw.sample_size > sample_size)
    throw io::damaged_file(file.path, "the pixels of its frame {} do not decode", frame.index + 1);
  if (raw.is_planar || raw.sample_size < sample_size) {
    ByteBuffer arranged(pixels.frame_size());
    std::ranges::fill(arranged.span(), std::byte{});
    const Extents strides = raw.is_planar ? Extents{raw.sample_size, shape[0] * raw.sample_size}
                                          : packed_strides(shape, raw.sample_size);
    BoxCopy(shape, strides, packed_strides(shape, sample_size), raw.sample_size)
        .from_memory(raw.bytes.data(), arranged.data());
    raw.bytes = std::move(arranged);
  }
  if (raw.colors.starts_with("YBR_FULL") && pixels.samples == 3 && sample_size == 1)
    convert_ybr_to_rgb(raw.bytes.span());
  return std::move(raw.bytes);
}

}  // namespace tandem::formats
