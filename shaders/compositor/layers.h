// How many translucent fragments a pixel keeps. C++, OpenCL C and GLSL all include this file.

#ifndef TANDEM_COMPOSITOR_LAYERS_H
#define TANDEM_COMPOSITOR_LAYERS_H

// The nearest fragments are kept exactly. All the others are merged into one more, at the depth of their
// nearest.
#define EXACT_FRAGMENTS 8
#define FRAGMENT_SLOTS (EXACT_FRAGMENTS + 1)

// GL keeps a depth for each slot, a colour for each exact fragment, and four sums for the merged one.
#define FRAGMENT_WORDS (FRAGMENT_SLOTS + EXACT_FRAGMENTS + 4)

#endif
