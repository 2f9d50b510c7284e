# What `cmake --install` and CPack deliver: the libraries and headers, the probe, the self-test, the viewers,
# and the package that find_package(tandem) reads.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/tandem")
foreach(module core compute interop io formats engine)
  install(TARGETS tandem_${module} EXPORT tandem)
  install(DIRECTORY ${module}/include/ DESTINATION include PATTERN detail EXCLUDE)
endforeach()
install(TARGETS tandem_glad EXPORT tandem)
# It has an export of its own, so that only a project which asks for it needs MPI.
get_target_property(has_mpi tandem_cluster TANDEM_HAS_MPI)
install(TARGETS tandem_cluster EXPORT tandem_cluster)
install(EXPORT tandem_cluster NAMESPACE tandem:: FILE tandem-cluster-targets.cmake DESTINATION "${package_folder}")
install(DIRECTORY cluster/include/ DESTINATION include PATTERN mpi.hpp EXCLUDE)
if(has_mpi)
  install(FILES cluster/include/tandem/cluster/mpi.hpp DESTINATION include/tandem/cluster)
endif()
# The component "programs" runs by itself, and is what the zip for Windows holds.
install(TARGETS tandem-probe EXPORT tandem COMPONENT programs)
install(TARGETS tandem-self-test tandem-view tandem-volume tandem-points COMPONENT programs)
if(WIN32)
  install(TARGETS tandem_program EXPORT tandem OBJECTS DESTINATION "${CMAKE_INSTALL_LIBDIR}")
  get_property(reader_dlls GLOBAL PROPERTY TANDEM_READER_DLLS)
  install(FILES ${reader_dlls} TYPE BIN COMPONENT programs)
  install(FILES docs/windows.md TYPE DOC COMPONENT programs)
  # The programs hold copies of their libraries, whose licences ask that their notices go with them.
  set(TANDEM_NOTICES "" CACHE PATH "A folder with the licences of the libraries that the programs link")
  if(TANDEM_NOTICES)
    install(DIRECTORY "${TANDEM_NOTICES}/" DESTINATION "${CMAKE_INSTALL_DOCDIR}/notices" COMPONENT programs)
  elseif(VCPKG_INSTALLED_DIR)
    install(DIRECTORY "${VCPKG_INSTALLED_DIR}/${VCPKG_TARGET_TRIPLET}/share/" DESTINATION "${CMAKE_INSTALL_DOCDIR}/notices"
      COMPONENT programs FILES_MATCHING PATTERN copyright)
  endif()
else()
  install(FILES viewer/desktop/tandem-view.desktop DESTINATION "${CMAKE_INSTALL_DATADIR}/applications")
  install(FILES viewer/desktop/tandem-view.svg DESTINATION "${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps")
  install(FILES viewer/desktop/tandem-view.xml DESTINATION "${CMAKE_INSTALL_DATADIR}/mime/packages")
endif()
get_target_property(glad_headers tandem_glad TANDEM_GENERATED_HEADERS)
install(DIRECTORY "${glad_headers}/" DESTINATION include/tandem/generated)
install(FILES LICENSE TYPE DOC COMPONENT programs)
# The engine holds a copy of the font, whose licence asks that its notice go with it.
find_file(TANDEM_FONT_NOTICE NAMES copyright LICENSE DOC "The licence of TANDEM_FONT"
  NO_DEFAULT_PATH PATHS /usr/share/doc/fonts-dejavu-core /usr/share/licenses/dejavu-sans-fonts /usr/share/licenses/ttf-dejavu)
if(TANDEM_FONT_NOTICE)
  install(FILES "${TANDEM_FONT_NOTICE}" TYPE DOC RENAME font-notice COMPONENT programs)
endif()

install(EXPORT tandem NAMESPACE tandem:: FILE tandem-targets.cmake DESTINATION "${package_folder}")
write_basic_package_version_file(tandem-config-version.cmake COMPATIBILITY SameMajorVersion)
get_property(imgui_route GLOBAL PROPERTY TANDEM_IMGUI_ROUTE)
configure_file(cmake/tandem-config.cmake.in package/tandem-config.cmake @ONLY)
install(FILES
  "${PROJECT_BINARY_DIR}/package/tandem-config.cmake" "${PROJECT_BINARY_DIR}/tandem-config-version.cmake"
  cmake/embed.cmake cmake/embed_files.cmake cmake/link_file.cmake cmake/ship.cmake interop/locate_probe.cmake
  DESTINATION "${package_folder}")

if(PROJECT_IS_TOP_LEVEL AND WIN32)
  set(CPACK_GENERATOR ZIP)
  set(CPACK_PACKAGE_FILE_NAME "tandem-${PROJECT_VERSION}-windows")
  set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};tandem;programs;/")
  set(CPACK_STRIP_FILES ON)
  if(MSVC)
    set(CMAKE_INSTALL_SYSTEM_RUNTIME_COMPONENT programs)
    include(InstallRequiredSystemLibraries)
  endif()
  include(CPack)
elseif(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Tandem authors" CACHE STRING "The maintainer of the .deb")
  set(CPACK_DEBIAN_PACKAGE_NAME libtandem-dev)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # The libraries are static, so a program that links them needs the development files of what they use.
  string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS
    libboost-filesystem-dev libegl-dev libfmt-dev libglfw3-dev libglm-dev libimgui-dev libopengl-dev
    libpng-dev libpugixml-dev libstb-dev libtiff-dev libxxhash-dev ocl-icd-opencl-dev pkg-config zlib1g-dev)
  # Only tandem::formats needs the libraries of the optional readers.
  get_property(reader_packages GLOBAL PROPERTY TANDEM_READER_PACKAGES)
  list(REMOVE_DUPLICATES reader_packages)
  string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd" zenity ${reader_packages})
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ffmpeg, libvulkan1")
  if(has_mpi)
    string(APPEND CPACK_DEBIAN_PACKAGE_SUGGESTS ", libopenmpi-dev")
  endif()
  include(CPack)
endif()
