// How many translucent fragments and kernel samples a pixel keeps. C++, OpenCL C and GLSL all include this
// file.

#ifndef TANDEM_COMPOSITOR_LAYERS_H
#define TANDEM_COMPOSITOR_LAYERS_H

// The nearest fragments are kept exactly. All the others are merged into one more, at the depth of their
// nearest.
#define EXACT_FRAGMENTS 8
#define FRAGMENT_SLOTS (EXACT_FRAGMENTS + 1)

// GL keeps a depth for each slot, a colour for each exact fragment, and four sums for the merged one.
#define FRAGMENT_WORDS (FRAGMENT_SLOTS + EXACT_FRAGMENTS + 4)

// Kernel samples antialias what kernels draw, as alpha to coverage does for GL. They are this many planes of
// the viewport's pixels, and plane n has the nearest fragment that covers exactly the first n + 1 samples of
// each. A fragment is a word of light and then the bits of its depth, which are all ones if there is none.
#define KERNEL_SAMPLES 4
// The word of light has ten bits for each of red, green and blue: the square root of its share of this.
#define BRIGHTEST_SAMPLE 2.0f

// The scene has this alpha where a point's eye-dome lighting must wait for the points of other processes.
#define AWAITS_EYE_DOME 2.0f

#endif
