#include "mesh/assimp_files.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <tandem/core/detail/text.hpp>
#include <tandem/io/detail/file.hpp>
#include <tandem/io/detail/text.hpp>

#include "common/isolation.hpp"
#include "mesh/obj_lines.hpp"
#include "readers.hpp"

namespace tandem::formats {
namespace {

struct OpenFile : aiFile {
  explicit OpenFile(std::string_view contents)
      : aiFile{.ReadProc = read,
               .TellProc = [](aiFile* self) { return of(self).position; },
               .FileSizeProc = [](aiFile* self) { return of(self).bytes.size(); },
               .SeekProc = seek},
        bytes(contents) {}

  static OpenFile& of(aiFile* self) { return *static_cast<OpenFile*>(self); }

  static std::size_t read(aiFile* self, char* to, std::size_t size, std::size_t count) {
    OpenFile& open = of(self);
    count = size == 0 ? 0 : std::min(count, (open.bytes.size() - open.position) / size);
    open.position += open.bytes.copy(to, size * count, open.position);
    return count;
  }

  static aiReturn seek(aiFile* self, std::size_t offset, aiOrigin origin) {
    OpenFile& open = of(self);
    if (origin != aiOrigin_SET) offset += origin == aiOrigin_CUR ? open.position : open.bytes.size();
    if (offset > open.bytes.size()) return aiReturn_FAILURE;
    open.position = offset;
    return aiReturn_SUCCESS;
  }

  std::string_view bytes;
  std::size_t position = 0;
};

std::string contents_of(const std::filesystem::path& path) {
  const io::File file(path);
  require_mesh_size(file);
  allow_for_input(file.size());
  return file.read_some(0, file.size());
}

// Assimp reads only UTF-8 without a byte order mark, and skips the lines of an OBJ file that are indented.
std::string as_plain_lines(std::string_view bytes, bool may_have_decimal_commas) {
  const std::string text = decode_text(bytes);
  std::string plain;
  for (std::string_view rest = text; !rest.empty();) {
    std::string line(trim(take_line(rest)));
    const bool has_numbers = !line.empty() && (line[0] == 'v' || line[0] == '-' || io::is_digit(line[0]));
    if (may_have_decimal_commas && has_numbers) std::ranges::replace(line, ',', '.');
    if (!line.empty()) plain.append(line).push_back('\n');
  }
  return plain;
}

std::string as_assimp_reads_it(std::string bytes, std::string_view extension) {
  if (extension == "glb") return bytes;
  const std::size_t header_size = extension == "ply" ? bytes.find("end_header") : std::string::npos;
  if (header_size == std::string::npos || bytes.rfind("binary_", header_size) == std::string::npos)
    return as_plain_lines(bytes, extension != "gltf");
  // Assimp takes the first bytes of a binary PLY file's numbers for the end of the header, if they look like
  // the end of a line. So an edge of one harmless byte, which it ignores, is put before the others.
  const std::size_t header_end = bytes.find_first_of("\r\n", header_size);
  const std::size_t first_element = bytes.find("\nelement");
  if (header_end == std::string::npos || first_element > header_size) return bytes;
  bytes.insert(header_end + (bytes.compare(header_end, 2, "\r\n") == 0 ? 2 : 1), "x");
  bytes.insert(first_element, "\nelement edge 1\nproperty uchar padding");
  return bytes;
}

}  // namespace

AssimpFiles::AssimpFiles(const std::filesystem::path& path, std::string_view extension)
    : aiFileIO{.OpenProc = open, .CloseProc = [](aiFileIO*, aiFile* file) { delete &OpenFile::of(file); }},
      alias_(fmt::format("{}.{}", (absolute(path).parent_path() / "tandem-import").string(), extension)) {
  std::string& contents = contents_[alias_] = as_assimp_reads_it(contents_of(path), extension);
  if (extension == "obj") origin = prepare_obj_lines(path, contents);
}

aiFile* AssimpFiles::open(aiFileIO* files, const char* name, const char* /*mode*/) {
  auto& contents = static_cast<AssimpFiles*>(files)->contents_;
  try {
    if (!contents.contains(name)) contents.emplace(name, contents_of(name));
    return new OpenFile(contents.at(name));
  } catch (const Error& error) {
    if (error.code() == ErrorCode::file_format) static_cast<AssimpFiles*>(files)->refusal = error;
    return nullptr;
  }
}

}  // namespace tandem::formats
