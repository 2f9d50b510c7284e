// The fastest reciprocal that is accurate to a bit or two. Native functions promise no accuracy, and the 12
// bits of Intel's CPU driver would put points at the wrong depth.
#ifdef __NV_CL_C_VERSION
#define RECIPROCAL(x) native_recip(x)
#else
#define RECIPROCAL(x) (1.0f / (x))
#endif
