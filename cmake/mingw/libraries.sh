#!/usr/bin/env bash
# Cross-builds the libraries that Tandem needs on Windows, from Debian's sources, into PREFIX. What is there is kept.
#
#   cmake/mingw/libraries.sh PREFIX
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
prefix=$(realpath -m "${1:?give the folder to install into}")
work=$prefix/work
mkdir -p "$prefix"/{include,lib,notices,built} "$work"

# The lists of sources are private, so the system's own stay as they are. Each release comes from apt's mirror.
apt_sources() {
  apt-get -qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=- \
    -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work/cache" -o APT::Sandbox::User="$(id -un)" "$@"
}

list_sources() {
  [[ ! -f $work/listed ]] || return 0
  local mirror
  # shellcheck disable=SC2016 # The field is apt's to expand.
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  if [[ -z $mirror ]]; then
    echo "libraries.sh: apt has no index of a Debian mirror. Add one to its sources, and run apt-get update." >&2
    exit 1
  fi
  printf "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] %s %s main\n" \
    "$mirror" bookworm "$mirror" trixie >"$work/sources.list"
  mkdir -p "$work/lists/partial" "$work/cache"
  apt_sources update
  touch "$work/listed"
}

# cmake_install SOURCE BUILD [OPTION...]
cmake_install() {
  cmake -S "$1" -B "$2" -G Ninja --toolchain "$here/toolchain.cmake" -DCMAKE_PREFIX_PATH="$prefix" \
    -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR:PATH=lib -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_C_FLAGS_RELEASE="-O2 -DNDEBUG" -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG" -DBUILD_SHARED_LIBS=OFF "${@:3}" &&
    cmake --build "$2" --target install
}

# library PACKAGE/RELEASE FOLDER [OPTION...]: FOLDER of the sources has the CMake project, or is "plain" if none does.
library() {
  local name=${1%/*}
  [[ ! -f $prefix/built/$name ]] || return 0
  echo "Building $name for Windows"
  list_sources
  local folder=$work/$name
  rm -rf "$folder"
  mkdir "$folder"
  local project=$folder/source/$2 options=("${@:3}")
  if [[ $2 == plain ]]; then
    project=$here/plain
    options+=(-DLIBRARY="$name" -DSOURCE="$folder/source")
  fi
  if ! (cd "$folder" && apt_sources source --only-source --download-only "$1" && dpkg-source -x ./*.dsc source &&
    cmake_install "$project" build "${options[@]}") >"$work/$name.log" 2>&1; then
    tail -n 40 "$work/$name.log" >&2
    exit 1
  fi
  cp "$folder/source/debian/copyright" "$prefix/notices/$name.txt"
  rm -rf "$folder"
  touch "$prefix/built/$name"
}

# Libraries that are only headers are the same on every system.
if [[ ! -f $prefix/built/headers ]]; then
  ln -sfn /usr/include/{boost,CL,CLI,glm,nifti,nlohmann,toml++} "$prefix/include"
  cmake_install "$here/plain" "$work/headers" >"$work/headers.log"
  # MinGW has no import library for OpenCL. Wine's has OpenCL 1.2 alone, so no later call can be linked by mistake.
  gendef - /usr/lib/*/wine/x86_64-windows/opencl.dll >"$work/OpenCL.def" 2>/dev/null
  x86_64-w64-mingw32-dlltool -d "$work/OpenCL.def" -l "$prefix/lib/libOpenCL.a" -D OpenCL.dll
  for package in libboost-filesystem-dev libcli11-dev libglm-dev libnifti2-dev nlohmann-json3-dev libtomlplusplus-dev \
    libz-mingw-w64-dev mingw-w64-common gcc-mingw-w64-base python3-glad; do
    cp "/usr/share/doc/$package/copyright" "$prefix/notices/$package.txt"
  done
  touch "$prefix/built/headers"
fi

library fmtlib/bookworm . -DFMT_DOC=OFF -DFMT_TEST=OFF
library xxhash/bookworm cmake_unofficial -DXXHASH_BUILD_XXHSUM=OFF
library glfw3/bookworm . -DGLFW_BUILD_{DOCS,EXAMPLES,TESTS}=OFF
library imgui/bookworm plain
library libpng1.6/bookworm . -DPNG_{SHARED,TESTS,EXECUTABLES}=OFF
library pugixml/bookworm .
library liblzf/trixie plain
library lz4/bookworm build/cmake -DLZ4_BUILD_{CLI,LEGACY_LZ4C}=OFF
library xz-utils/bookworm . -DBUILD_TESTING=OFF
library libzstd/bookworm build/cmake -DZSTD_BUILD_{PROGRAMS,SHARED}=OFF -DZSTD_{LEGACY,MULTITHREAD}_SUPPORT=OFF
library libjpeg-turbo/bookworm . -DENABLE_SHARED=OFF -DWITH_{SIMD,TURBOJPEG}=OFF
library tiff/bookworm . -Dtiff-{tools,tests,contrib,docs}=OFF -Dcxx=OFF -DCMAKE_C_FLAGS=-DLZMA_API_STATIC
library c-blosc/bookworm . -DBUILD_{SHARED,TESTS,FUZZERS,BENCHMARKS}=OFF -DPREFER_EXTERNAL_{LZ4,ZLIB,ZSTD}=ON \
  -DCMAKE_C_FLAGS=-mxsave
# Tandem loads LASzip when a file needs it, so this one is a DLL.
library laszip/trixie . -DBUILD_SHARED_LIBS=ON -DCMAKE_SHARED_LINKER_FLAGS=-static
library rapidcheck/trixie . -DRC_INSTALL_ALL_EXTRAS=ON -DRC_ENABLE_TESTS=OFF -DCMAKE_UNITY_BUILD=ON
library libsdl2/bookworm . -DSDL_{SHARED,TEST,AUDIO,RENDER,JOYSTICK,HAPTIC,HIDAPI,SENSOR,DIRECTX,VULKAN,OPENGLES}=OFF
