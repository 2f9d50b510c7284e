#include "signatures.hpp"

#include <algorithm>
#include <deque>

#include <tandem/io/detail/file.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/text.hpp>

namespace tandem::formats {
namespace {

constexpr std::string_view zarr_metadata_names = "zarr.json|.zarray|.zgroup|.zattrs";

}  // namespace

bool is_dicom_file(const std::filesystem::path& path, std::string_view bytes) {
  using namespace std::string_view_literals;
  if (bytes.size() >= 132 && bytes.substr(128, 4) == "DICM") return true;
  if (io::is_one_of(io::lower_extension(path), ".dcm|.ima|.dicom")) return true;
  // Older files have no signature. They start with an early element of group 2 or 8, and its type or its
  // length.
  return bytes.size() >= 132 &&
         io::is_one_of(bytes.substr(0, 4),
                       "\2\0\0\0|\x08\0\0\0|\x08\0\5\0|\x08\0\x08\0|\x08\0\x12\0|\x08\0\x16\0"sv) &&
         (io::is_one_of(bytes.substr(4, 2), "UL|CS|DA|UI") ||
          (bytes[4] != 0 && bytes.substr(5, 3) == "\0\0\0"sv)) &&
         bytes.find("1.2.840.10008") != std::string_view::npos;
}

void visit_files(const std::filesystem::path& folder,
                 const std::function<bool(const std::filesystem::path&)>& visit) {
  for (std::deque folders = {folder}; !folders.empty(); folders.pop_front()) {
    std::error_code unreadable;
    for (const auto& entry : std::filesystem::directory_iterator(folders.front(), unreadable)) {
      if (entry.path().filename().string().starts_with('.')) continue;
      if (entry.is_regular_file(unreadable) && !visit(entry.path())) return;
      if (entry.is_directory(unreadable) && !entry.is_symlink(unreadable)) folders.push_back(entry.path());
    }
  }
}

bool is_dicom_folder(const std::filesystem::path& folder) {
  // A disc has a viewer and its help beside the images. A folder with TIFF slices of its own is a TIFF stack.
  int unseen = 2000;
  bool is_found = false;
  visit_files(folder, [&](const std::filesystem::path& file) {
    if (io::is_one_of(io::lower_extension(file), ".tif|.tiff") && equivalent(file.parent_path(), folder))
      return false;
    is_found = is_dicom_file(file, io::File(file).read_some(0, kib));
    return !is_found && --unseen > 0;
  });
  return is_found;
}

bool is_zarr_folder(const std::filesystem::path& folder) {
  std::error_code absent;
  return std::ranges::any_of(split(zarr_metadata_names, "|"),
                             [&](std::string_view name) { return is_regular_file(folder / name, absent); });
}

bool is_zarr_metadata(const io::FileStart& start) {
  return io::is_one_of(start.path.filename().string(), zarr_metadata_names);
}

// The signature may follow a block of the user's, as in MATLAB's files.
bool is_hdf5(const io::FileStart& start) {
  for (std::size_t at = 0; at < start.bytes.size(); at = std::max<std::size_t>(2 * at, 512)) {
    if (start.bytes.substr(at).starts_with("\x89HDF")) return true;
  }
  return false;
}

bool is_classic_netcdf(const io::FileStart& start) {
  return io::is_one_of(start.bytes.substr(0, 4), "CDF\1|CDF\2|CDF\5");
}

// LAZ has the header of LAS, with one of the two highest bits of the point format set.
bool is_laz(const io::FileStart& start) {
  return start.bytes.starts_with("LASF") && start.bytes.size() > 104 && (start.bytes[104] & 0xC0) != 0;
}

bool is_obj(const io::FileStart& start) {
  for (std::string_view text = start.text.substr(0, 64 * kib); !text.empty();) {
    const std::vector<std::string_view> words = split_words(take_line(text));
    if (words.empty() || words[0].starts_with('#') || io::is_one_of(words[0], "mtllib|usemtl|o|g|s"))
      continue;
    return io::is_one_of(words[0], "v|vn|vt") && words.size() >= 3 &&
           words[1].find_first_of("+-.0123456789") == 0;
  }
  return io::lower_extension(start.path) == ".obj";
}

// Binary STL has no signature, but its count of triangles gives its size.
bool is_stl(const io::FileStart& start) {
  const std::string text = to_lower(start.text.substr(0, kib));
  if (text.starts_with("solid") && text.find("facet") != std::string::npos) return true;
  if (start.bytes.size() >= 84 && !start.is_in_folder) {
    const Bytes triangles = io::load<std::uint32_t>(&start.bytes[80], std::endian::little);
    if (triangles > 0 && io::File(start.path).size() == 84 + 50 * triangles) return true;
  }
  return io::lower_extension(start.path) == ".stl" && !text.starts_with("ply") &&
         !text.starts_with("version https");
}

bool is_gltf(const io::FileStart& start) {
  if (start.bytes.starts_with("glTF")) return true;
  return start.text.starts_with('{') && (start.text.find("\"accessors\"") != std::string_view::npos ||
                                         io::lower_extension(start.path) == ".gltf");
}

// The comment that PCL starts a file with is optional.
bool is_pcd(const io::FileStart& start) {
  for (std::string_view text = start.text.substr(0, 4096); !text.empty();) {
    const std::string_view line = trim(take_line(text));
    if (line.starts_with("# .PCD") || line.starts_with("FIELDS ")) return true;
    if (!line.empty() && !line.starts_with('#') && !line.starts_with("VERSION")) break;
  }
  return false;
}

bool is_vti(const io::FileStart& start) {
  const std::string_view head = start.text.substr(0, 4096);
  const std::size_t root = head.find("<VTKFile");
  return head.starts_with('<') && root != std::string_view::npos &&
         head.substr(root, head.find('>', root) - root).find("ImageData") != std::string_view::npos;
}

}  // namespace tandem::formats
