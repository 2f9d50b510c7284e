#pragma once

// OpenCL's handle types as <CL/cl.h> declares them, so that a program which makes no OpenCL call of its own
// need not compile that header.

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the names are Khronos's.
/// An OpenCL platform.
using cl_platform_id = struct _cl_platform_id*;
/// An OpenCL device.
using cl_device_id = struct _cl_device_id*;
/// An OpenCL context.
using cl_context = struct _cl_context*;
/// An OpenCL command queue.
using cl_command_queue = struct _cl_command_queue*;
/// An OpenCL buffer or image.
using cl_mem = struct _cl_mem*;
/// An OpenCL event.
using cl_event = struct _cl_event*;
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
