# shellcheck shell=bash
# The system packages that Tandem needs, by their Debian and Ubuntu names, and how ./run installs them.

build_packages=(
  g++ cmake ninja-build pkg-config python3-glad
  ocl-icd-opencl-dev libgl-dev libopengl-dev libegl-dev libglfw3-dev libvulkan-dev libsdl2-dev
  libgl1-mesa-dri libegl-mesa0 libglx-mesa0
  libglm-dev libimgui-dev libstb-dev fonts-dejavu-core
  libfmt-dev libicu-dev libcli11-dev libtomlplusplus-dev nlohmann-json3-dev
  zlib1g-dev libpng-dev libtiff-dev libnifti2-dev libxxhash-dev
)
test_packages=(libgtest-dev libgmock-dev librapidcheck-dev libclblast-dev xvfb xdotool ffmpeg git
  mesa-vulkan-drivers dpkg-dev file make locales)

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

# Installs those of the named packages that are missing, and PoCL unless another OpenCL driver will do.
install_packages() {
  has_apt || return 0
  local package missing=() as_root=()
  for package in "$@"; do is_installed "$package" || missing+=("$package"); done
  # shellcheck disable=SC2119
  has_opencl_driver || missing+=(pocl-opencl-icd)
  [[ ${#missing[@]} -gt 0 ]] || return 0

  printf 'run: installing %s\n' "${missing[*]}" >&2
  [[ $EUID -eq 0 ]] || as_root=(sudo)
  # A failed update is often one stale source, so the installation decides.
  "${as_root[@]}" apt-get update -qq >&2 || true
  if ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    "${missing[@]}" >&2; then
    printf 'run: that failed. As root, run: apt-get install %s\n' "${missing[*]}" >&2
    exit 1
  fi
}

list_packages_elsewhere() {
  has_apt && return 0
  printf '%s\n' "run: install your system's counterparts of these Debian packages, and an OpenCL driver (PoCL runs on any CPU):" \
    "  ${build_packages[*]}" "and for the tests:" "  ${test_packages[*]}" >&2
}
