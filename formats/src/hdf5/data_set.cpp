// Reads a data set chunk by chunk. libhdf5 serves one thread at a time, so it only fetches a chunk's packed
// bytes, and the usual filters are undone outside its lock.

#include <algorithm>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/text.hpp>

#include "codecs/codecs.hpp"
#include "common/isolation.hpp"
#include "hdf5/hdf5_library.hpp"

namespace tandem::formats {
namespace {

using Hdf5Extents = std::vector<hsize_t>;

std::optional<Codec> codec_of_filter(H5Z_filter_t filter) {
  switch (filter) {
    case H5Z_FILTER_DEFLATE: return Codec::deflate;
    case H5Z_FILTER_SHUFFLE: return Codec::shuffle;
    case H5Z_FILTER_FLETCHER32: return Codec::fletcher32;
    case 32000: return Codec::lzf;
    case 32001: return Codec::blosc;
    case 32015: return Codec::zstd;
    default: return std::nullopt;
  }
}

// For a data set without chunks: the pieces of a few megabytes in which it is read.
Extents piece_shape(Extents shape, Bytes element_size) {
  std::uint64_t room = std::max<Bytes>(4 * mib / element_size, 1);
  for (std::size_t axis = shape.size(); axis-- > 0; room /= shape[axis])
    shape[axis] = std::min(shape[axis], room);
  return shape;
}

// Returns `type` without those members that hold text or lists. The library would fetch them from a heap
// elsewhere in the file, which it does not check.
Hdf5Handle without_pointers(const std::filesystem::path& path, hid_t type) {
  if (!may_hold_pointers(type)) return Hdf5Handle(checked(path, H5(H5Tcopy)(type)));
  Hdf5Handle kept(checked(path, H5(H5Tcreate)(H5T_COMPOUND, H5(H5Tget_size)(type))));
  for (int index = 0; index < H5(H5Tget_nmembers)(type); ++index) {
    const Hdf5Handle member(H5(H5Tget_member_type)(type, index));
    if (may_hold_pointers(member)) continue;
    char* const name = H5(H5Tget_member_name)(type, index);
    const herr_t status = H5(H5Tinsert)(kept, name, H5(H5Tget_member_offset)(type, index), member);
    H5(H5free_memory)(name);
    checked(path, status);
  }
  return kept;
}

class DataSet {
 public:
  DataSet(const std::filesystem::path& path, const CatalogEntry& entry)
      : file_(open_hdf5_file(path)),
        data_set_(checked(path, H5(H5Dopen2)(file_, entry.name.c_str(), H5P_DEFAULT))),
        type_(checked(path, H5(H5Dget_type)(data_set_))),
        read_type_(without_pointers(path, type_)),
        space_(checked(path, H5(H5Dget_space)(data_set_))),
        grid_{.path = path, .shape = entry.shape, .fill = std::vector<std::byte>(entry.element_size)} {
    const Hdf5Handle creation(checked(path, H5(H5Dget_create_plist)(data_set_)));
    const H5D_layout_t layout = H5(H5Pget_layout)(creation);
    is_in_one_file_ = layout != H5D_VIRTUAL && H5(H5Pget_external_count)(creation) == 0;
    grid_.chunk_shape =
        layout == H5D_CHUNKED ? chunk_shape(creation) : piece_shape(entry.shape, entry.element_size);
    grid_.chunk_strides = packed_strides(grid_.chunk_shape, entry.element_size);
    grid_.check();
    if (layout == H5D_CHUNKED) {
      read_filters(creation);
      // This walks the whole index of chunks, and so finds any damage to it.
      hsize_t stored = 0;
      checked(path, H5(H5Dget_num_chunks)(data_set_, space_, &stored));
      grid_.check_stored(stored);
    } else if (layout == H5D_VIRTUAL) {
      require_sources(creation);
    } else if (is_in_one_file_) {
      grid_.check_stored(H5(H5Dget_storage_size)(data_set_) / grid_.chunk_size());
    }
  }

  const ChunkGrid& grid() const { return grid_; }
  bool is_unpacked_by_library() const { return !codecs_; }

  VolumeIdentity identity(const std::string& name) const {
    if (!is_in_one_file_) return {};
    const VolumeIdentity::File named(grid_.path);
    return {.name = named.path.string(),
            .part = name,
            .files = {named, VolumeIdentity::File(file_holding(data_set_))}};
  }

  ByteBuffer read_chunk(const Extents& place) const {
    Hdf5Extents corner(place.size());
    std::ranges::transform(place, grid_.chunk_shape, corner.begin(), std::multiplies());
    ByteBuffer packed;
    std::uint32_t skipped_filters = 0;
    {
      const Hdf5Lock lock;
      hsize_t size = 0;
      if (!codecs_ || H5(H5Dget_chunk_storage_size)(data_set_, corner.data(), &size) < 0 || size == 0)
        return read_through_library(corner);
      if (size > 2 * grid_.chunk_size() + kib)
        throw io::damaged_file(grid_.path, "a chunk claims {} bytes", size);
      packed = ByteBuffer(size);
      checked(grid_.path,
              H5(H5Dread_chunk)(data_set_, H5P_DEFAULT, corner.data(), &skipped_filters, packed.data()));
    }
    std::vector<Codec> applied;
    for (std::size_t i = 0; i < codecs_->size(); ++i) {
      if ((skipped_filters >> i & 1) == 0) applied.push_back((*codecs_)[i]);
    }
    ByteBuffer chunk = unpack(std::move(packed), applied, grid_.chunk_size(), grid_.fill.size());
    if (chunk.size() == 0) throw io::damaged_file(grid_.path, "one of its chunks does not unpack");
    return chunk;
  }

 private:
  Extents chunk_shape(hid_t creation) const {
    Hdf5Extents shape(H5S_MAX_RANK);
    shape.resize(checked(grid_.path, H5(H5Pget_chunk)(creation, H5S_MAX_RANK, shape.data())));
    return {shape.begin(), shape.end()};
  }

  void read_filters(hid_t creation) {
    std::vector<Codec> codecs;
    unsigned options = 0;
    H5(H5Pget_chunk_opts)(creation, &options);
    const int count = checked(grid_.path, H5(H5Pget_nfilters)(creation));
    std::vector<H5Z_filter_t> filters;
    for (int i = 0; i < count; ++i) {
      filters.push_back(H5(H5Pget_filter2)(creation, i, nullptr, nullptr, nullptr, 0, nullptr, nullptr));
      if (const std::optional<Codec> codec = codec_of_filter(filters.back())) codecs.push_back(*codec);
    }
    // With that option, the chunks at the edges are not filtered.
    if (codecs.size() == filters.size() && options == 0 && !may_hold_pointers(type_))
      codecs_ = std::move(codecs);
    for (const H5Z_filter_t filter : filters) {
      if (codecs_ || H5(H5Zfilter_avail)(filter) > 0) continue;
      throw io::format_error(grid_.path,
                             "is compressed with the HDF5 filter {}, for which no plugin is installed. Set "
                             "HDF5_PLUGIN_PATH to a folder that has one, or save it with gzip.",
                             filter);
    }
  }

  // The library would put the fill value in place of a file that is absent.
  void require_sources(hid_t creation) const {
    std::size_t count = 0;
    checked(grid_.path, H5(H5Pget_virtual_count)(creation, &count));
    const std::filesystem::path folder = file_holding(data_set_).parent_path();
    for (std::size_t i = 0; i < count; ++i) {
      std::array<char, 4096> name{};
      H5(H5Pget_virtual_filename)(creation, i, name.data(), name.size() - 1);
      const std::filesystem::path source = name.data();
      std::error_code absent;
      // A dot is this same file, and a percent sign stands for as many numbered files as there are.
      if (source == "." || source.string().find('%') != std::string::npos ||
          is_regular_file(folder / source, absent) || is_regular_file(folder / source.filename(), absent))
        continue;
      throw io::format_error(grid_.path,
                             "takes its data from '{}', which is not there. Put that file beside it.",
                             io::short_excerpt(source.string()));
    }
  }

  ByteBuffer read_through_library(const Hdf5Extents& corner) const {
    const Hdf5Extents whole(grid_.chunk_shape.begin(), grid_.chunk_shape.end());
    const Hdf5Extents zero(whole.size());
    Hdf5Extents count = whole;
    for (std::size_t axis = 0; axis < count.size(); ++axis)
      count[axis] = std::min<hsize_t>(count[axis], grid_.shape[axis] - corner[axis]);
    const Hdf5Handle memory(H5(H5Screate_simple)(static_cast<int>(whole.size()), whole.data(), nullptr));
    H5(H5Sselect_hyperslab)(memory, H5S_SELECT_SET, zero.data(), nullptr, count.data(), nullptr);
    H5(H5Sselect_hyperslab)(space_, H5S_SELECT_SET, corner.data(), nullptr, count.data(), nullptr);
    ByteBuffer chunk(grid_.chunk_size());
    // The library writes nothing for an absent chunk that has no fill value.
    std::ranges::fill(chunk.span(), std::byte{});
    checked(grid_.path, H5(H5Dread)(data_set_, read_type_, memory, space_, H5P_DEFAULT, chunk.data()));
    return chunk;
  }

  Hdf5Handle file_;
  Hdf5Handle data_set_;
  Hdf5Handle type_;
  Hdf5Handle read_type_;
  Hdf5Handle space_;
  ChunkGrid grid_;
  /// The filters, if all of them can be undone outside the library.
  std::optional<std::vector<Codec>> codecs_;
  bool is_in_one_file_ = true;
};

}  // namespace

void try_data_set(const std::filesystem::path& path, const CatalogEntry& entry) {
  const DataSet data_set(path, entry);
  allow_for_input(data_set.grid().chunk_size());
  if (data_set.is_unpacked_by_library()) data_set.read_chunk(Extents(entry.shape.size()));
}

OpenArray open_data_set(const std::filesystem::path& path, const CatalogEntry& entry) {
  const auto data_set = std::make_shared<const DataSet>(path, entry);
  return {array_of_chunks(data_set->grid(),
                          [data_set](const Extents& place) { return data_set->read_chunk(place); }),
          data_set->identity(entry.name)};
}

}  // namespace tandem::formats
