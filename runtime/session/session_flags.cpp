// The flags of smpirun, and those that smpisim adds for every run.
#include <algorithm>

#include "runtime/session/setup.hpp"
#include "smpisim/base/text.hpp"
#include "smpisim/base/units.hpp"

namespace smpisim::cli {

namespace {

/// Where the next setting starts: at a blank before "group/name:". Other blanks belong to a value.
std::size_t end_of_setting(std::string_view text) {
  constexpr std::string_view blanks = " \t\n";
  for (std::size_t at = text.find_first_of(blanks); at < text.size(); at = text.find_first_of(blanks, at + 1)) {
    const std::string_view word = text.substr(at + 1, text.find_first_of(blanks, at + 1) - at - 1);
    if (!word.empty() && to_lower(word.front()) >= 'a' && word.find(':') != std::string_view::npos &&
        !text.substr(0, at).ends_with(';')) {
      return at;
    }
  }
  return text.size();
}

void read_mapping(SessionFlags& session, std::string_view text) {
  std::string_view rest = text;
  const std::string_view kind = take_field(rest, ':');
  const bool is_node = equal_ignoring_case(text, "node");
  if (is_node || equal_ignoring_case(text, "core") || equal_ignoring_case(text, "slot")) {
    session.is_by_node = is_node;
    return;
  }
  const std::string count{take_field(rest, ':')};
  if (!equal_ignoring_case(kind, "ppr") || !equal_ignoring_case(rest, "node")) {
    throw_input_error("'", text, "' is not core, slot, node or ppr:N:node");
  }
  session.ranks_per_host = parse_positive(count);
  session.limits_ranks = true;
  session.is_by_node = false;
}

}  // namespace

void add_settings(std::vector<std::pair<std::string, std::string>>& settings, std::string_view text) {
  for (text = trim(text); !text.empty(); text = trim(text)) {
    std::string_view setting = text.substr(0, end_of_setting(text));
    text.remove_prefix(setting.size());
    if (setting.find(':') == std::string_view::npos) throw_input_error("'", setting, "' is not of the form name:value");
    const std::string_view key = take_field(setting, ':');
    settings.emplace_back(key, trim(setting));
  }
}

void SessionFlags::declare_model(Flags& flags) {
  flags.group("The machine");
  flags.add("-np,-n", "N", ranks, "The number of ranks");
  flags.add("-platform", "FILE", platform, "A SimGrid platform; by default, a built-in cluster with a host a rank");
  flags.add("-hostfile,-machinefile", "FILE", hostfile,
            "The host of each rank; by default, ranks fill each host's cores");
  const auto per_host = [&](const char* name, bool is_limit, const char* help) {
    flags.add(name, "N", help, [this, is_limit](const std::string& text) {
      ranks_per_host = parse_positive(text);
      limits_ranks = is_limit;
    });
  };
  per_host("-ppn", false, "Ranks on a host before the next; after the last host comes the first");
  per_host("--ntasks-per-node", true, "The same, but more ranks than that allows are an error");
  flags.add("--map-by", "RULE", "core or slot: fill each host; node: the hosts in turn; or ppr:N:node",
            [this](const std::string& text) { read_mapping(*this, text); });
  flags.add("-bandwidth", "RATE", "Of a host of the built-in cluster, such as 100Gbps",
            [this](const std::string& text) { bandwidth = parse_bandwidth(text); });
  flags.add("-latency", "TIME", "Between two hosts of the built-in cluster, such as 2us",
            [this](const std::string& text) { latency = parse_time(text); });
  const auto take_settings = [this](const std::string& text) { add_settings(settings, text); };
  flags.add("--cfg", "NAME:VALUE", "Set an option; 'smpisim options' lists them", take_settings).follows_program = true;

  const auto ignore = [&](const char* name, const char* placeholder = "") -> Flag& {
    return flags.add(name, placeholder, "", [this, name](const std::string&) {
      if (std::ranges::find(needless, name) == needless.end()) needless.emplace_back(name);
    });
  };
  ignore("--log", "SETTING").follows_program = true;
  ignore("-tmpdir", "FOLDER");
  ignore("-wrapper", "COMMAND");
  for (const char* name : {"-analyze", "-foreground", "-gdb", "-keep-temps", "-lldb", "-no-privatize", "-vgdb"}) {
    ignore(name);
  }
}

void SessionFlags::declare_results(Flags& flags) {
  flags.group("Results");
  flags.add("--json", "FILE", json, "Write the results as JSON");
  flags.add("-map", map, "Show the host of each rank");
  flags.add("-quiet", quiet, "Leave out the summary, but not warnings");
}

void SessionFlags::declare_traces(Flags& flags) {
  const auto format = [&](const char* name, const char* value, const char* help) {
    flags.add(name, "", help, [this, value](const std::string&) {
      for (const auto& [key, earlier] : settings) {
        if (key != "tracing/smpi/format" || equal_ignoring_case(earlier, value)) continue;
        throw_input_error("a run writes one trace, and the format ", earlier, " has been asked for");
      }
      settings.emplace_back("tracing", "yes");
      settings.emplace_back("tracing/smpi/format", value);
    });
  };
  const auto option = [&](const char* name, const std::string& placeholder, const char* key, const char* help) {
    flags.add(name, placeholder, help, [this, key, is_switch = placeholder.empty()](const std::string& value) {
      settings.emplace_back(key, is_switch ? "yes" : value);
    });
  };
  flags.group("Traces");
  flags.add("-trace", "", "Write a Paje trace",
            [this](const std::string&) { settings.emplace_back("tracing", "yes"); });
  format("-trace-ti", "TI", "Write a time-independent trace, for 'smpisim replay'");
  format("-trace-chrome", "Chrome", "Write a trace that Perfetto opens");
  option("-trace-file", "FILE", "tracing/filename", "Where the trace goes");
  option("-trace-grouped", "", "tracing/smpi/group", "Group ranks under their hosts");
  option("-trace-resource", "", "tracing/uncategorized", "Add the utilisation of hosts and links");
  option("-trace-comment", "TEXT", "tracing/comment", "A comment for the top of the trace");
  option("-trace-comment-file", "FILE", "tracing/comment-file", "The same, from a file");
}

void SessionFlags::declare_analyses(Flags& flags) {
  flags.group("Results");
  flags.add("--explain", explain, "Say what bounds the run: its critical path, and a profile");
  flags.add("--report", "FILE.html", report, "Write a page with the same, a timeline and the traffic");
}

void SessionFlags::declare(Flags& flags) {
  declare_model(flags);
  declare_results(flags);
  declare_analyses(flags);
  declare_traces(flags);
}

}  // namespace smpisim::cli
