// The precompiled readers of platform files, profiles and hostfiles.
#include "smpisim/xml/hostfile.ipp"
#include "smpisim/xml/load_platform.ipp"
#include "smpisim/xml/load_profile.ipp"
