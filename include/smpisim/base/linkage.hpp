// Chooses between the header-only library and the precompiled one.
//
// A header whose definitions are slow to compile keeps them in a file of the same name that ends in .ipp, and includes
// it last unless SMPISIM_PRECOMPILED is defined. Define it for all of a program or for none, and link libsmpisim.a.
#pragma once

#ifdef SMPISIM_PRECOMPILED
#define SMPISIM_INLINE
#else
#define SMPISIM_INLINE inline
#endif
