#include "runtime/session/outputs.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <pugixml.hpp>

#include "smpisim/io/output_file.hpp"
#include "smpisim/replay/recording_files.hpp"

namespace smpisim::cli {

namespace fs = std::filesystem;

void Outputs::refuse_both(const Output& first, const Output& second) {
  throw_input_error("two outputs would be written to one file: ", first.role, " '", first.path, "' and ", second.role,
                    " '", second.path, "'");
}

void Outputs::add(const std::string& role, const std::string& path) {
  if (path.empty()) return;
  const Output output{role, path};
  if (struct stat status{}; stat(path.c_str(), &status) == 0) {
    if (!S_ISREG(status.st_mode)) return;
    const auto [other, is_new] = existing_.try_emplace({status.st_dev, status.st_ino}, output);
    if (detail::standard_stream(status) >= 0) return;  // outputs follow each other there
    if (!is_new && other->second.role != role) refuse_both(other->second, output);
  }
  const auto [other, is_new] = by_destination_.try_emplace(detail::destination_of(path), output);
  if (!is_new && other->second.role != role) refuse_both(other->second, output);
}

void Outputs::add_recording(const std::string& path) {
  std::error_code absent;
  const Output recording{"the recording", path};
  add(recording.role, path);
  if (fs::exists(path, absent) && !replaces_a_file(path)) return;
  add("the recording's folder", path + "_files");
  const fs::path folder = detail::destination_of(path + "_files");
  for (const auto& [destination, other] : by_destination_) {
    const fs::path file{destination};
    if (file.parent_path() == folder && RecordingFiles::is_own_name(file.filename())) refuse_both(other, recording);
  }
  for (const fs::directory_entry& file : fs::directory_iterator{path + "_files", absent}) {
    if (RecordingFiles::is_own_name(file.path().filename())) add(recording.role, file.path());
  }
}

void Outputs::protect(const std::string& role, const std::string& path) const {
  struct stat status{};
  if (existing_.empty() || stat(path.c_str(), &status) != 0) return;
  if (const auto found = existing_.find({status.st_dev, status.st_ino}); found != existing_.end()) {
    throw_input_error(found->second.role, " '", found->second.path, "' would replace ", role, " '", path,
                      "'; give the output another name");
  }
}

void Outputs::protect_setup(const SessionFlags& flags, const Config& config) const {
  if (existing_.empty()) return;
  protect("the platform", flags.platform);
  for (const std::string& file : files_of_platform(flags.platform)) protect("the platform's profile", file);
  protect("the hostfile", flags.hostfile);
  protect("the adjustment file", config.compute.adjustment_file);
  protect("the comment file", config.tracing.comment_file);
  protect("the input", "/dev/stdin");
}

void Outputs::protect_trace(const std::string& path, const Trace& trace) const {
  protect("the replayed trace", path);
  for (const std::string& file : trace.files()) protect("the replayed trace", file);
}

void Outputs::protect_command(const std::vector<std::string>& words) const {
  for (const std::string& word : words) {
    const char* const role = &word == &words.front() ? "the program" : "the program's argument";
    protect(role, word);
    protect(role, word.substr(word.find('=') + 1));
  }
}

bool replaces_a_file(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) && detail::standard_stream(status) < 0;
}

void remove_earlier(const std::string& path) {
  if (replaces_a_file(path) && unlink(detail::destination_of(path).c_str()) != 0 && errno != ENOENT) {
    throw OutputError{path, errno};
  }
}

std::string trace_path(const TracingConfig& tracing) {
  if (!tracing.enabled) return {};
  if (!tracing.filename.empty()) return tracing.filename;
  if (tracing.format == TracingConfig::Format::ti) return "smpi_simgrid.txt";
  return tracing.format == TracingConfig::Format::chrome ? "smpi_simgrid.json" : "smpi_simgrid.trace";
}

std::vector<std::string> files_of_platform(const std::string& path) {
  std::vector<std::string> files{path};
  if (std::error_code absent; !fs::is_regular_file(path, absent)) return files;  // a pipe can be read only once
  pugi::xml_document document;
  document.load_file(path.c_str());  // a run will say what is wrong with it
  for (const pugi::xpath_node& found : document.select_nodes("//@*[contains(name(), 'file')]")) {
    for (const fs::path& folder : {fs::path{path}.parent_path(), fs::path{}}) {
      std::error_code absent;
      if (const fs::path file = folder / found.attribute().value(); fs::is_regular_file(file, absent))
        files.push_back(file);
    }
  }
  return files;
}

}  // namespace smpisim::cli
