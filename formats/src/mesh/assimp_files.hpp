#pragma once

#include <assimp/cfileio.h>

#include <filesystem>
#include <glm/vec3.hpp>
#include <map>
#include <optional>
#include <string>

#include <tandem/core/error.hpp>

namespace tandem::formats {

/// The files that Assimp sees while it imports one, in isolation. They are regular, local files only, so a
/// name in a mesh can lead to no device, pipe or server.
class AssimpFiles : public aiFileIO {
 public:
  AssimpFiles(const std::filesystem::path& path, std::string_view extension);

  /// The name to import. Assimp chooses its reader by extension, so this has the one that suits the contents.
  const std::string& alias() const { return alias_; }

  /// Why a file that the mesh refers to was kept from Assimp, if it is past a limit.
  std::optional<Error> refusal;
  /// What has been subtracted from each corner, since Assimp reads floats.
  glm::dvec3 origin{0};

 private:
  static aiFile* open(aiFileIO* files, const char* name, const char* mode);

  std::string alias_;
  /// The contents of each file that has been opened, by its name.
  std::map<std::string, std::string> contents_;
};

}  // namespace tandem::formats
