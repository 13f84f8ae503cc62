#include "smpisim/xml/hostfile.hpp"

#include <doctest/doctest.h>

#include <string_view>
#include <vector>

#include "smpisim/platform/crossbar.hpp"
#include "tests/platform/routes.hpp"

namespace smpisim::xml_test {
namespace {

std::vector<HostId> entries_of(std::string_view text) {
  return parse_hostfile(text, make_platform(Flat{.hosts = 4}, {.prefix = "h"}), "hosts");
}

TEST_CASE("a hostfile reads the same whatever its line endings, blanks and comments") {
  for (const char* text : {"h0\nh1\nh2", "h0\r\nh1\r\nh2\r\n", "h0\rh1\rh2\r", "h0\n\nh1\n \t\nh2\n\n",
                           "\xEF\xBB\xBFh0 \n\th1\nh2", "# rack 1\nh0 # first\nh1#\nh2\n"}) {
    CHECK(entries_of(text) == std::vector<HostId>{0, 1, 2});
  }
}

TEST_CASE("counts repeat a host, in the forms of MPICH and of Open MPI") {
  for (const char* text :
       {"h3:2\nh1", "h3 : 2\nh1:1", "h3 slots=2\nh1", "h3\tSLOTS = 2 max_slots=8\nh1", "h3 max-slots=2\nh1"}) {
    CHECK(entries_of(text) == std::vector<HostId>{3, 3, 1});
  }
  const Platform odd_names = make_platform(Flat{.hosts = 2}, {.prefix = "rack a:"});
  CHECK(parse_hostfile("rack a:1\nrack a:0:2", odd_names) == std::vector<HostId>{1, 0, 0});
}

TEST_CASE("a hostfile is read from its path") {
  CHECK(load_hostfile("tests/xml/samples/hosts.txt", default_platform(8)) == std::vector<HostId>{0, 3, 3, 7, 7});
}

TEST_CASE("a bad hostfile is refused with its line") {
  const auto refuses = [](std::string_view text, std::string_view message) {
    platform_test::check_refused(message, [&] { return entries_of(text); });
  };
  refuses("h0\r\n\r\nh9\r\n", "hosts:3: the platform has no host named 'h9' (its hosts run from 'h0' to 'h3')");
  refuses("H2", "did you mean 'h2'?");
  refuses("h0\xC2\xA0", "no host named 'h0\\xC2\\xA0'");
  refuses("h0:0", "hosts:1: '0' is not a count");
  refuses("h0:two", "'two' is not a count");
  refuses("h0 slots=-1", "'-1' is not a count");
  refuses("h0 h1", "hosts:1: unexpected 'h1'");
  refuses("h0 slots=2 cpu=4", "unexpected 'cpu=4'");
  refuses("h0:99999999999", "at most 67108864 entries");
  refuses("# nothing\n", "hosts: the hostfile names no host");
}

}  // namespace
}  // namespace smpisim::xml_test
