// The precompiled calibration, and the pages of studies.
#include "smpisim/study/calibration.ipp"
#include "smpisim/study/calibration_report.ipp"
#include "smpisim/study/sweep_report.ipp"
