"""Loads the native module, and says what is missing if that fails."""

import os
from pathlib import Path

_PACKAGES = {
    "libOpenCL": "ocl-icd-libopencl1 and an OpenCL driver, such as your card's or pocl-opencl-icd",
    "libEGL": "libegl1 and libegl-mesa0",
    "libOpenGL": "libopengl0",
    "libX11": "libx11-6",
}

try:
    from . import _native
except ImportError as error:
    for library, packages in _PACKAGES.items():
        if f"{library}.so" in str(error):
            raise ImportError(
                f"Tandem needs the system's {library}. On Debian and Ubuntu, install {packages}."
            ) from error
    raise

version: str = _native.version

# The wheel's copy of DCMTK cannot read most DICOM files without this, and looks for it in no other way.
if (_dictionary := Path(__file__).with_name("dicom.dic")).exists():
    os.environ.setdefault("DCMDICTPATH", str(_dictionary))
