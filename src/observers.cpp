// The precompiled trace writers, analysis and report.
#include "smpisim/analysis/analysis.ipp"
#include "smpisim/analysis/html_report.ipp"
#include "smpisim/analysis/message_cost.ipp"
#include "smpisim/trace/chrome.ipp"
#include "smpisim/trace/paje.ipp"
