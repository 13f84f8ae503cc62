// The precompiled reading, recording and replay of time-independent traces.
#include "smpisim/replay/replay.ipp"

#include "smpisim/replay/format/recording.ipp"
#include "smpisim/replay/format/trace.ipp"
#include "smpisim/replay/recorder.ipp"
