// The results of a run as JSON, with times in seconds at full precision.
#include <nlohmann/json.hpp>

#include "runtime/session/session.hpp"
#include "smpisim/base/version.hpp"
#include "smpisim/config/option_field.hpp"

namespace smpisim::cli {

std::string results_as_json(const Setup& setup, const Results& results) {
  using Json = nlohmann::ordered_json;
  Json json;
  json["format"] = 1;
  json["version"] = version;
  json["makespan"] = results.report.makespan;
  json["messages"] = results.report.messages;
  json["ranks"] = setup.ranks;
  json["platform"] = setup.platform_name;
  json["model"] = detail::network_model_names[static_cast<std::size_t>(setup.config.network.chosen_model())];
  json["options"] = setup.config.given_options;
  json["notes"] = results.notes;
  json["warnings"] = results.warnings;
  if (!results.timing_dependence.empty()) json["timing_dependence"] = results.timing_dependence;
  for (const auto& [key, numbers] : results.json_objects) {
    Json& object = json[key] = Json::object();
    for (const auto& [name, value] : numbers) object[name] = value;
  }
  for (const auto& [key, text] : results.json_texts) json[key] = Json::parse(text);
  const CounterTotals& totals = results.report.counters;
  for (std::size_t event = 0; event < totals.names().size(); ++event) {
    Json& by_rank = json["counters"][totals.names()[event]];
    for (std::uint32_t rank = 0; rank < results.report.finish_times.size(); ++rank)
      by_rank.push_back(totals.of(rank)[event]);
  }
  json["finish_times"] = results.report.finish_times;
  // A file name need not be UTF-8.
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace smpisim::cli
