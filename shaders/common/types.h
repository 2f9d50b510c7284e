// Each types.h in these folders is compiled both as OpenCL C and as C++, so that a struct which the host
// passes to a kernel has one definition. Such a struct must have no implicit padding, because the host's
// vectors are less strictly aligned than a device's. engine/src/gpu/kernel_types.hpp has the host's side, and
// tests/engine/kernel_types_test.cpp compares the two.

#ifndef TANDEM_COMMON_TYPES_H
#define TANDEM_COMMON_TYPES_H

#ifndef TANDEM_HOST
// Matrices of three and four columns.
typedef float4 Columns3[3];
typedef float4 Columns4[4];
#endif

#endif
