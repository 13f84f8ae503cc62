// The precompiled collective algorithms that are chosen by name.
#include "smpisim/coll/catalog.ipp"
