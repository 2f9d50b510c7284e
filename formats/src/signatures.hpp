#pragma once

// How formats are recognised. None of this needs their libraries, so a build that lacks one can name it.

#include <tandem/io/detail/format_table.hpp>

namespace tandem::formats {

/// `bytes` are the first 132 of the file, or more.
bool is_dicom_file(const std::filesystem::path& path, std::string_view bytes);
/// Whether the folder, or one within it, holds DICOM files.
bool is_dicom_folder(const std::filesystem::path& folder);
/// Calls `visit` for the files of `folder` and then for those of its folders, until it returns false.
void visit_files(const std::filesystem::path& folder,
                 const std::function<bool(const std::filesystem::path&)>& visit);

bool is_zarr_folder(const std::filesystem::path& folder);
/// A file of metadata stands for the folder that it is in.
bool is_zarr_metadata(const io::FileStart& start);

bool is_hdf5(const io::FileStart& start);
bool is_classic_netcdf(const io::FileStart& start);
bool is_laz(const io::FileStart& start);
bool is_obj(const io::FileStart& start);
bool is_stl(const io::FileStart& start);
bool is_gltf(const io::FileStart& start);
bool is_pcd(const io::FileStart& start);
bool is_vti(const io::FileStart& start);

}  // namespace tandem::formats
