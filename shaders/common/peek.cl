#ifndef TANDEM_PEEK_CL
#define TANDEM_PEEK_CL

// Reads a word that other work items may be lowering atomically. This race is harmless: a stale value is too
// high, and only costs a needless atomic. A race detector cannot know that, so it needs ATOMIC_PEEK defined.
#ifdef ATOMIC_PEEK
#define PEEK(address) atomic_or(address, 0)
#else
#define PEEK(address) (*(address))
#endif

#endif
