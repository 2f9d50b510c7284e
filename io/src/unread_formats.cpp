// Formats that are recognised only to say what to do with them. Many are text that could pass for a table of
// points.

#include <algorithm>
#include <array>

#include <tandem/io/detail/file.hpp>
#include <tandem/io/detail/text.hpp>
#include "readers.hpp"

namespace tandem::io {
namespace {

// Lets a row name its signatures, written "a|b", as the argument of a template.
template <std::size_t Size>
struct Signatures {
  constexpr Signatures(const char (&text)[Size]) { std::copy_n(text, Size, bytes.begin()); }
  std::string_view view() const { return {bytes.data(), Size - 1}; }
  std::array<char, Size> bytes{};
};

template <Signatures Any>
bool begins_with(const FileStart& start) {
  return std::ranges::any_of(split(Any.view(), "|"), [&](std::string_view signature) {
    return start.bytes.starts_with(signature) || start.text.starts_with(signature);
  });
}

template <Signatures Any>
bool has_extension(const FileStart& start) {
  return is_one_of(lower_extension(start.path), Any.view());
}

// LAZ has the header of LAS, with one of the two highest bits of the point format set.
bool is_compressed_las(const FileStart& start) {
  return start.bytes.starts_with("LASF") && start.bytes.size() > 104 && (start.bytes[104] & 0xC0) != 0;
}

// A scan starts with its columns and rows, the scanner's position and axes, and a transform.
bool is_ptx(const FileStart& start) {
  std::string_view text = start.text;
  return std::ranges::all_of(
      std::array<std::size_t, 10>{1, 1, 3, 3, 3, 3, 4, 4, 4, 4}, [&](std::size_t count) {
        const std::optional<std::vector<double>> numbers = parse_reals(take_line(text).substr(0, kib), " \t");
        return numbers && numbers->size() == count;
      });
}

template <Signatures Word>
bool mentions(const FileStart& start) {
  return start.text.starts_with('<') &&
         start.text.substr(0, 4 * kib).find(Word.view()) != std::string_view::npos;
}

bool is_esri_grid(const FileStart& start) {
  std::string_view text = start.text;
  return to_lower(take_line(text).substr(0, 5)) == "ncols" && to_lower(text.substr(0, 5)) == "nrows";
}

bool is_off(const FileStart& start) {
  std::string_view text = start.text;
  return is_one_of(trim(take_line(text)), "OFF|COFF|NOFF|CNOFF");
}

constexpr std::string_view microscope_advice =
    "is in a microscope's own format, which Tandem does not read. Convert it with Bio-Formats: `bfconvert IN "
    "OUT.ome.tif`.";
constexpr std::string_view model_advice =
    "is a model in a format that Tandem does not read. Convert it: `assimp export IN OUT.glb`.";

constexpr auto rows_of_advice = std::to_array<FileFormat>({
    // A program that links tandem::formats has rows of its own for these.
    {.name = "DICOM",
     .matches =
         [](const FileStart& start) {
           return start.bytes.size() >= 132 && start.bytes.substr(128, 4) == "DICM";
         },
     .advice = dicom_advice},
    {.name = "LAZ",
     .matches = is_compressed_las,
     .advice = "is LAZ, which only tandem::formats reads. Open it with that, or convert it: `laszip -i "
               "IN.laz -o OUT.las`."},
    {.name = "PCD",
     .matches = begins_with<"# .PCD">,
     .advice = "is a PCD cloud, which only tandem::formats reads. Open it with that, or convert it: "
               "`pcl_pcd2ply IN.pcd OUT.ply`."},
    {.name = "HDF5",
     .matches = begins_with<"\x89HDF|CDF\x01|CDF\x02|CDF\x05">,
     .advice = "is an HDF5 or NetCDF file, which only tandem::formats reads. Open it with that, or save the "
               "array with `numpy.save`."},
    {.name = "VTK XML image",
     .matches = mentions<"ImageData">,
     .advice = "is a VTK XML image, which only tandem::formats reads. Open it with that, or save it as "
               "legacy .vtk."},

    {.name = "E57",
     .matches = begins_with<"ASTM-E57">,
     .advice = "is an E57 scan, which Tandem does not read. Convert it: `pdal translate IN.e57 OUT.las`."},
    {.name = "PTX",
     .matches = is_ptx,
     .advice = "is a PTX scan, which Tandem does not read. Convert it, which applies its transforms: `pdal "
               "translate IN.ptx OUT.las`."},
    {.name = "VTK XML polygons",
     .matches = mentions<"PolyData">,
     .advice =
         "holds VTK polygons (.vtp), which Tandem does not read. Convert them to PLY with ParaView, or with "
         "`pyvista.read('IN.vtp').save('OUT.ply')`."},
    {.name = "VTK XML",
     .matches = mentions<"<VTKFile">,
     .advice = "holds a VTK data set that is not an image, which Tandem does not read. In ParaView, apply "
               "Resample To "
               "Image and save it as .vti, or save its surface as PLY."},
    {.name = "XDMF",
     .matches = mentions<"<Xdmf">,
     .advice = "is XDMF, which Tandem does not read. Open the HDF5 file that it names, or save it as .vti in "
               "ParaView."},
    {.name = "CZI, ND2, OIR",
     .matches = begins_with<"ZISRAWFILE|\xDA\xCE\xBE\x0A|OLYMPUSRAWFORMAT">,
     .advice = microscope_advice},
    {.name = "microscope",
     .matches = has_extension<".lif|.oib|.oif|.vsi|.dm3|.dm4|.ics|.dv|.zvi">,
     .advice = microscope_advice},
    {.name = "Amira", .matches = begins_with<"# AmiraMesh|# Avizo">, .advice = microscope_advice},
    {.name = "FreeSurfer",
     .matches = has_extension<".mgz|.mgh">,
     .advice =
         "is a FreeSurfer volume, which Tandem does not read. Convert it: `mri_convert IN.mgz OUT.nii.gz`."},
    {.name = "FITS",
     .matches = begins_with<"SIMPLE  =">,
     .advice = "is FITS, which Tandem does not read. Convert it: `numpy.save('OUT.npy', "
               "astropy.io.fits.getdata('IN.fits'))`."},
    {.name = "GRIB",
     .matches = begins_with<"GRIB">,
     .advice = "is GRIB, which Tandem does not read. Convert it: `cdo -f nc4 copy IN.grib OUT.nc`."},
    {.name = "SEG-Y",
     .matches = has_extension<".sgy|.segy">,
     .advice = "is SEG-Y, which Tandem does not read. Convert it: `numpy.save('OUT.npy', "
               "segyio.tools.cube('IN.sgy'))`."},
    {.name = "OpenVDB",
     .matches = begins_with<" BDV\0">,
     .advice = "is an OpenVDB grid, which Tandem does not read. Convert it to .vti with ParaView."},
    {.name = "MATLAB",
     .matches = begins_with<"MATLAB 5.0 MAT-file">,
     .advice =
         "is a MAT-file, which Tandem does not read. Convert it with `scipy.io.loadmat` and `numpy.save`."},
    {.name = "Esri grid",
     .matches = is_esri_grid,
     .advice = "is an Esri grid, which Tandem does not read. Convert it to points: `gdal_translate -of XYZ "
               "IN.asc OUT.xyz`."},
    {.name = "Parquet",
     .matches = begins_with<"PAR1\x15">,
     .advice = "is a Parquet table, which Tandem does not read. Convert it: "
               "`pandas.read_parquet('IN').to_csv('OUT.csv')`."},
    {.name = "LAMMPS dump",
     .matches = begins_with<"ITEM: TIME|ITEM: UNITS">,
     .advice = "is a LAMMPS dump, which Tandem does not read. Export one of its frames as XYZ with OVITO."},
    {.name = "ROS bag",
     .matches = begins_with<"#ROSBAG">,
     .advice = "is a ROS bag, which Tandem does not read. Convert its clouds with `bag_to_pcd` of pcl_ros."},
    {.name = "Draco",
     .matches = begins_with<"DRACO">,
     .advice = "is compressed with Draco, which Tandem does not read. Convert it: `draco_decoder -i IN.drc "
               "-o OUT.ply`."},
    {.name = "FBX", .matches = begins_with<"Kaydara FBX|; FBX ">, .advice = model_advice},
    {.name = "COLLADA", .matches = mentions<"<COLLADA">, .advice = model_advice},
    {.name = "OFF", .matches = is_off, .advice = model_advice},
    {.name = "STEP",
     .matches = begins_with<"ISO-10303-21">,
     .advice = "is a STEP model, which Tandem does not read. Export it as STL or glTF, as FreeCAD can."},
    {.name = "picture",
     .matches = begins_with<"\x89PNG\r\n|\xFF\xD8\xFF\xE0|\xFF\xD8\xFF\xE1">,
     .advice =
         "is a PNG or JPEG picture, which Tandem does not read. Convert a series of them with ImageMagick: "
         "`convert *.png OUT.tif`."},
    {.name = "ZIP",
     .matches = begins_with<"PK\x03\x04">,
     .advice = "is a ZIP archive, as .zip, .npz and .xlsx files are. Unzip it, or save the sheet as CSV."},
    {.name = "compressed",
     .matches = begins_with<"BZh91AY|\xFD"
                            "7zXZ|\x28\xB5\x2F\xFD">,
     .advice = "is compressed. Unpack it with `bunzip2`, `unxz` or `unzstd`."},
    {.name = "Git LFS",
     .matches = begins_with<"version https://git-lfs">,
     .advice = "is a Git LFS pointer, not the data. Fetch that with `git lfs pull`."},
});

}  // namespace

std::span<const FileFormat> unread_formats() { return rows_of_advice; }

}  // namespace tandem::io
