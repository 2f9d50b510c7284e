# shellcheck shell=bash
# The system packages that Tandem needs, by their Debian and Ubuntu names, and how ./run installs them.

build_packages=(
  g++ cmake ninja-build pkg-config python3-glad
  ocl-icd-opencl-dev libgl-dev libopengl-dev libegl-dev libglfw3-dev libvulkan-dev libsdl2-dev
  libgl1-mesa-dri libegl-mesa0 libglx-mesa0
  libglm-dev libimgui-dev libstb-dev fonts-dejavu-core
  libboost-filesystem-dev libfmt-dev libcli11-dev libtomlplusplus-dev nlohmann-json3-dev
  zlib1g-dev libpng-dev libtiff-dev libnifti2-dev libxxhash-dev libpugixml-dev
)
# The libraries of the optional readers in formats/. `install_format_packages` adds LASzip to them.
format_packages=(libdcmtk-dev libopenjp2-7-dev libblosc-dev libzstd-dev liblzf-dev liblz4-dev liblzma-dev
  libhdf5-dev libnetcdf-dev libassimp-dev)
# What tandem::cluster needs to run on several ranks.
mpi_packages=(libopenmpi-dev openmpi-bin)
test_packages=(libgtest-dev libgmock-dev librapidcheck-dev libclblast-dev libclfft-dev libx11-dev xvfb xdotool ffmpeg git
  mesa-vulkan-drivers dpkg-dev file make mount locales)

minimum_systems='Tandem needs Debian 12, Ubuntu 24.04, or a later release.'
os_release=/etc/os-release
local_prefix=/usr/local

has_apt() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

# A package that provides the name counts too, as pkgconf does for pkg-config.
is_installed() {
  [[ $(dpkg-query --show --showformat '${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]] ||
    { [[ $1 == pkg-config || $1 == cmake || $1 == g++ ]] && command -v "$1" >/dev/null; }
}

# has_opencl_driver [ROOT]: whether a driver is installed that is sure of a device. A card's driver needs its card.
# Mesa's never count: Clover is too old, and rusticl may not support the card.
# shellcheck disable=SC2120
has_opencl_driver() {
  local root=${1:-} icd
  [[ -z ${OCL_ICD_VENDORS:-}${OCL_ICD_FILENAMES:-} ]] || return 0
  for icd in "$root"/etc/OpenCL/vendors/*.icd; do
    case ${icd##*/} in
      mesa.icd | rusticl.icd) false ;;
      nvidia*) [[ -e $root/proc/driver/nvidia || -e $root/dev/nvidiactl ]] ;;
      amdocl*) [[ -e $root/dev/kfd ]] ;;
      intel.icd | intel_legacy*) [[ -e $root/sys/module/i915 || -e $root/sys/module/xe || -e $root/dev/dxg ]] ;;
      *) [[ -f $icd ]] ;;
    esac && return 0
  done
  return 1
}

# Ends the script on a release that is too old: Ubuntu 22.04, for one, lacks toml++ and libtiff 4.5. Derived systems
# name the release that they build on.
refuse_old_system() {
  [[ -r $os_release ]] || return 0
  local codename name
  # shellcheck disable=SC1090
  read -r codename name < <(source "$os_release" &&
    echo "${UBUNTU_CODENAME:-${DEBIAN_CODENAME:-${VERSION_CODENAME:-unknown}}} ${PRETTY_NAME:-This system}")
  case $codename in
    stretch | buster | bullseye | xenial | bionic | focal | jammy | kinetic | lunar | mantic)
      printf 'run: %s is too old. %s\n' "$name" "$minimum_systems" >&2
      exit 1
      ;;
  esac
}

# Installs those of the named packages that are missing.
install_missing() {
  local package missing=() as_root=()
  for package in "$@"; do is_installed "$package" || missing+=("$package"); done
  [[ ${#missing[@]} -gt 0 ]] || return 0
  refuse_old_system

  printf 'run: installing %s\n' "${missing[*]}" >&2
  [[ $EUID -eq 0 ]] || as_root=(sudo)
  if ! "${as_root[@]}" true; then
    printf 'run: that needs root. As root, run: apt-get install %s\n' "${missing[*]}" >&2
    exit 1
  fi
  # A failed update is often one stale source, so the installation decides.
  "${as_root[@]}" apt-get update -qq >&2 || true
  if ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    "${missing[@]}" >&2; then
    printf 'run: apt could not install them, for the reason above. %s\n' "$minimum_systems" >&2
    exit 1
  fi
}

# Installs the named packages, and PoCL unless another OpenCL driver will do.
install_packages() {
  has_apt || return 0
  local wanted=("$@")
  # shellcheck disable=SC2119
  has_opencl_driver || wanted+=(pocl-opencl-icd)
  # On Wayland a window draws its own title bar, and has none without a plugin of libdecor.
  if [[ -n ${WAYLAND_DISPLAY:-} ]] && ! compgen -G '/usr/lib/*/libdecor/plugins-1/*.so' >/dev/null; then
    wanted+=(libdecor-0-plugin-1-cairo)
  fi
  install_missing "${wanted[@]}"
}

# Debian 12 has no LASzip, so conda-forge's goes into /usr/local. Only that one library is taken: it works with the
# system's libstdc++, and conda's beside it would keep the graphics drivers from loading.
install_laszip_from_conda() {
  if ! command -v micromamba >/dev/null; then
    printf 'run: LAZ files will not open, as apt has no liblaszip-dev. With micromamba in PATH, %s\n' \
      "this takes LASzip from conda-forge." >&2
    return 0
  fi
  local folder as_root=()
  [[ -w $local_prefix ]] || as_root=(sudo)
  folder=$(mktemp -d)
  printf "run: installing conda-forge's LASzip in %s\n" "$local_prefix" >&2
  # The header comes last, because it is what shows that LASzip is installed.
  if ! { micromamba create --yes --quiet --no-deps --root-prefix "$folder/root" --prefix "$folder/laszip" \
    --override-channels --channel conda-forge laszip=3.4.3 >&2 &&
    "${as_root[@]}" mkdir -p "$local_prefix"/{lib,include,share/doc/laszip} &&
    "${as_root[@]}" cp "$(find "$folder/root/pkgs" -path '*/info/licenses/*' -type f -print -quit)" \
      "$local_prefix/share/doc/laszip/copyright" &&
    "${as_root[@]}" cp -P "$folder"/laszip/lib/liblaszip.so* "$local_prefix/lib" &&
    "${as_root[@]}" cp -R "$folder/laszip/include/laszip" "$local_prefix/include"; }; then
    printf 'run: LAZ files will not open, as LASzip could not be installed, for the reason above.\n' >&2
  fi
  rm -rf "$folder"
}

# Installs what the optional readers need. Only the programs that open files link them.
install_format_packages() {
  has_apt || return 0
  install_missing "${format_packages[@]}"
  if is_installed liblaszip-dev || [[ -f $local_prefix/include/laszip/laszip_api.h ]]; then return 0; fi
  if [[ $(apt-cache show liblaszip-dev 2>/dev/null) == *Version:* ]]; then
    install_missing liblaszip-dev
  else
    install_laszip_from_conda
  fi
}

list_packages_elsewhere() {
  has_apt && return 0
  printf '%s\n' "run: install your system's counterparts of these Debian packages, and an OpenCL driver (PoCL runs on any CPU):" \
    "  ${build_packages[*]}" "and for the tests:" "  ${test_packages[*]}" \
    "and, to read every file format:" "  ${format_packages[*]} liblaszip-dev" \
    "and, to run on several GPUs:" "  ${mpi_packages[*]}" \
    "Debian's python3-glad is glad 2, which is python3-glad2 on Fedora and glad2 on PyPI." >&2
}
