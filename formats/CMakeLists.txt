include(../cmake/optional_readers.cmake)
find_package(Boost CONFIG REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
tandem_add_module(formats ${sources})
target_link_libraries(tandem_formats PUBLIC tandem::io
  PRIVATE Boost::headers pugixml::pugixml ZLIB::ZLIB ${CMAKE_DL_LIBS} $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
set_target_properties(tandem_formats PROPERTIES UNITY_BUILD_MODE GROUP)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP table)
tandem_vectorise(tandem_formats)
tandem_add_reader_folders(common)

tandem_optional_reader(DICOM TITLE DICOM FOLDERS dicom PACKAGES libdcmtk-dev libopenjp2-7-dev
  HEADERS dcmtk/dcmdata/dcfilefo.h openjpeg.h LINKS dcmjpeg dcmjpls dcmdata oflog ofstd openjp2)
tandem_optional_reader(ZARR TITLE Zarr FOLDERS zarr arrays codecs PACKAGES libblosc-dev libzstd-dev liblzf-dev
  HEADERS blosc.h zstd.h lzf.h LINKS blosc zstd lzf)
tandem_optional_reader(HDF5 TITLE "HDF5 or NetCDF-4" FOLDERS hdf5 arrays codecs
  PACKAGES libhdf5-dev libblosc-dev libzstd-dev liblzf-dev
  HEADERS hdf5.h blosc.h zstd.h lzf.h LINKS blosc zstd lzf LOADS hdf5_serial|hdf5 ISOLATED)
tandem_optional_reader(NETCDF TITLE "classic NetCDF" FOLDERS netcdf arrays PACKAGES libnetcdf-dev
  HEADERS netcdf.h LOADS netcdf ISOLATED)
tandem_optional_reader(LAZ TITLE LAZ FOLDERS laz PACKAGES liblaszip-dev HEADERS laszip/laszip_api.h
  LOADS laszip|laszip3)
tandem_optional_reader(MESH TITLE "a mesh" FOLDERS mesh PACKAGES libassimp-dev HEADERS assimp/cimport.h
  LOADS assimp ISOLATED)
tandem_optional_reader(PCD TITLE PCD FOLDERS pcd PACKAGES liblzf-dev HEADERS lzf.h LINKS lzf)
tandem_optional_reader(VTI TITLE "a VTK XML image" FOLDERS vti PACKAGES liblz4-dev liblzma-dev
  HEADERS lz4.h lzma.h LINKS lz4 lzma)
tandem_write_reader_macros()
