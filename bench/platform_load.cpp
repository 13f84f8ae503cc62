// Usage: platform_load PLATFORM.xml
// Prints, as JSON, what the process has cost once the platform is loaded, then the time of a route between random
// hosts.
#include <cstdio>
#include <ctime>
#include <fstream>
#include <random>
#include <smpisim/xml/load_platform.hpp>
#include <string>
#include <utility>
#include <vector>

namespace {

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

/// getrusage would count the parent's memory at the time of the fork.
double peak_mib() {
  std::ifstream status{"/proc/self/status"};
  for (std::string word; status >> word && word != "VmHWM:";) continue;
  double kib = 0;
  status >> kib;
  return kib / 1024;
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace smpisim;
  if (argc != 2) throw InputError{"usage: platform_load PLATFORM.xml"};
  const Platform platform = load_platform(argv[1]);
  const double load_seconds = cpu_seconds();
  const double load_mib = peak_mib();

  // Too many pairs for the branch predictor to learn.
  std::vector<std::pair<HostId, HostId>> pairs(std::size_t{1} << 18);
  std::mt19937 random;
  for (auto& pair : pairs) pair = {random() % platform.host_count(), random() % platform.host_count()};
  Route route;
  std::size_t hops = 0;
  double best = infinity;
  for (int round = 0; round < 9; ++round) {
    const double start = cpu_seconds();
    hops = 0;
    for (const auto& [from, to] : pairs) {
      platform.route(from, to, route);
      hops += route.hops().size();
    }
    best = std::min(best, cpu_seconds() - start);
  }
  const auto count = static_cast<double>(pairs.size());
  std::printf("{\"seconds\": %.6f, \"mib\": %.2f, \"route_ns\": %.1f, \"hops\": %.1f}\n", load_seconds, load_mib,
              best / count * 1e9, static_cast<double>(hops) / count);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
