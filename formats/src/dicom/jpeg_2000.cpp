// JPEG 2000, which DCMTK lacks, through OpenJPEG.

#include <openjpeg.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "dicom/dicom_file.hpp"

namespace tandem::formats {
namespace {

template <class T>
using OpenJpegOwner = std::unique_ptr<T, void (*)(T*)>;

struct PackedBytes {
  std::span<const std::byte> all;
  std::size_t position = 0;
};

OpenJpegOwner<opj_stream_t> stream_over(PackedBytes& bytes) {
  OpenJpegOwner<opj_stream_t> stream(opj_stream_create(64 * kib, OPJ_TRUE), opj_stream_destroy);
  opj_stream_set_user_data(stream.get(), &bytes, nullptr);
  opj_stream_set_user_data_length(stream.get(), bytes.all.size());
  opj_stream_set_read_function(stream.get(), [](void* to, OPJ_SIZE_T most, void* data) -> OPJ_SIZE_T {
    auto& [all, position] = *static_cast<PackedBytes*>(data);
    if (position >= all.size()) return static_cast<OPJ_SIZE_T>(-1);
    const std::size_t count = std::min(most, all.size() - position);
    std::memcpy(to, &all[std::exchange(position, position + count)], count);
    return count;
  });
  opj_stream_set_skip_function(stream.get(), [](OPJ_OFF_T count, void* data) {
    static_cast<PackedBytes*>(data)->position += count;
    return count;
  });
  opj_stream_set_seek_function(stream.get(), [](OPJ_OFF_T position, void* data) {
    static_cast<PackedBytes*>(data)->position = position;
    return OPJ_TRUE;
  });
  return stream;
}

}  // namespace

ByteBuffer decode_jpeg_2000(std::span<const std::byte> packed, const DicomPixels& pixels) {
  // DICOM asks for a bare code stream, but some writers wrap it as a JP2 file.
  const bool is_bare = !packed.empty() && packed[0] == std::byte{0xFF};
  const OpenJpegOwner<opj_codec_t> codec(opj_create_decompress(is_bare ? OPJ_CODEC_J2K : OPJ_CODEC_JP2),
                                         opj_destroy_codec);
  PackedBytes bytes{packed};
  const OpenJpegOwner<opj_stream_t> stream = stream_over(bytes);
  opj_dparameters_t parameters;
  opj_set_default_decoder_parameters(&parameters);
  opj_image_t* image = nullptr;
  const bool has_header =
      opj_setup_decoder(codec.get(), &parameters) && opj_read_header(stream.get(), codec.get(), &image);
  const OpenJpegOwner<opj_image_t> owner(image, opj_image_destroy);
  const auto suits_header = [&] {
    return std::cmp_equal(image->numcomps, pixels.samples) &&
           std::ranges::all_of(std::span(image->comps, image->numcomps), [&](const opj_image_comp_t& plane) {
             return std::cmp_equal(plane.w, pixels.columns) && std::cmp_equal(plane.h, pixels.rows);
           });
  };
  if (!has_header || !suits_header() || !opj_decode(codec.get(), stream.get(), image) || !suits_header())
    return {};

  ByteBuffer frame(pixels.frame_size());
  const Bytes size = size_of(pixels.type);
  if (size > sizeof(OPJ_INT32)) return {};
  for (int sample = 0; sample < pixels.samples; ++sample) {
    if (image->comps[sample].data == nullptr) return {};
    // This takes the low bytes of each number.
    BoxCopy({Bytes{1} * pixels.rows * pixels.columns}, {sizeof(OPJ_INT32)}, {size * pixels.samples}, size)
        .from_memory(reinterpret_cast<const std::byte*>(image->comps[sample].data),
                     frame.data() + sample * size);
  }
  return frame;
}

}  // namespace tandem::formats
