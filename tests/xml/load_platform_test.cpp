#include "smpisim/xml/load_platform.hpp"

#include <doctest/doctest.h>

#include <string>
#include <string_view>

#include "tests/platform/routes.hpp"

namespace smpisim::xml_test {
namespace {

using platform_test::check_refused;
using platform_test::path;
using platform_test::route_of;

Platform sample(const std::string& name) { return load_platform("tests/xml/samples/" + name + ".xml"); }

TEST_CASE("every kind of declaration is read") {
  const Platform platform = sample("everything");
  REQUIRE(platform.host_count() == 5);
  const Host desk = platform.host(0);
  CHECK(desk.name() == "desk");
  CHECK(desk.cores() == 4);
  CHECK(desk.pstate_count() == 3);
  CHECK(desk.initial_pstate() == 1);
  CHECK(desk.speed() == 1e9);
  CHECK(desk.speed(0) == 2e9);
  CHECK(desk.property("watts") == "80");
  CHECK(desk.speed_profile()->value_at(5.5, 1) == 0.5);
  CHECK(platform.host(1).speed_profile() == nullptr);
  CHECK(platform.host(4).name() == "node-8.lab");
  CHECK(platform.host(4).property("watts", 0) == 300);

  CHECK(path(platform, "laptop", "node-8.lab") == "wire_DOWN uplink rack_backbone rack_link_8_DOWN");
  const Route route = route_of(platform, "laptop", "node-8.lab");
  CHECK(route.hops()[0].spec->bandwidth == 125e6);
  CHECK(route.hops()[0].spec->bandwidth_profile->value_at(15, 0) == 25e6);
  CHECK(route.hops()[1].spec->latency == 0);
  CHECK(route.hops()[1].spec->latency_profile == desk.speed_profile());
  CHECK(route.hops()[1].spec->fatpipe);
  CHECK(route.hops()[2].spec->fatpipe);
  CHECK(route_of(platform, "desk", "desk").hops()[0].spec->bandwidth == 1e10);
  CHECK(platform.notes().empty());

  REQUIRE(platform.settings().size() == 2);
  CHECK(platform.settings()[0].key == "network/crosstraffic");
  CHECK(platform.settings()[0].where == "tests/xml/samples/everything.xml:6");
  CHECK(platform.settings()[1].value == "0:1us:0");
}

TEST_CASE("swapped gateways are refused with the line and the zone that each is in") {
  check_refused(
      "swapped_gateways.xml:8: <zoneRoute>: the gateway of zone 'east' must be inside it, but router 'west_gw' belongs "
      "to zone 'west', at the other end: are the two gateways swapped?",
      [] { return sample("swapped_gateways"); });
}

TEST_CASE("clusters with the same numbering are distinct, and a host may stand beside them") {
  CHECK(path(sample("twin_clusters"), "e1", "w1") == "east_link_1_UP trunk west_link_1_DOWN");
  const Platform with_login = sample("with_login_host");
  CHECK(path(with_login, "login", "e1") == "to_east east_link_1_DOWN");
  CHECK(path(with_login, "e0", "w0") == "east_link_0_UP to_east to_west west_link_0_DOWN");
}

TEST_CASE("a host of a Cluster zone that has no link is refused at load") {
  check_refused(
      "hosts_without_links.xml:5: host 'a' has no link: zone 'z' has Cluster routing, so each of its hosts needs a "
      "host_link",
      [] { return sample("hosts_without_links"); });
}

TEST_CASE("a file is read as people save and type it") {
  const Platform platform = parse_platform(
      "\xEF\xBB\xBF\r\n<platform version=' 4 '>\r\n<!-- ring -->\r\n<cluster id='c' prefix='n' radical=' 0 - 3, '\r\n"
      "speed='1 Gf' bw='25GB/s' lat='1 us' topology='torus' topo_parameters='2, 2' core=''></cluster></platform>\r\n");
  CHECK(platform.description() == "2x2 torus of 4 hosts");
  CHECK(platform.link_spec(0).bandwidth == 25e9);
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    check_refused("p:3: ", [&] { return parse_platform("<platform>" + end + end + "<zone/></platform>", "p"); });
  }
}

TEST_CASE("what has no effect, or looks like a slip, is noted") {
  const Platform platform = parse_platform(R"(<platform><config><prop id="network/model" value="CM02"/></config>
    <cluster id="c" radical="0-4" speed="1Gf" bw="1GBps" lat="0.5" bb_bw="1GBps" topology="TORUS" topo_parameters="4"/>
    </platform>)",
                                           "p");
  CHECK(platform.settings().empty());
  REQUIRE(platform.notes().size() == 4);
  CHECK(platform.notes()[0].ends_with("cannot set network/model; use --cfg=network/model:CM02"));
  CHECK(platform.notes()[1] == "p:2: lat='0.5' has no unit, so it is read in seconds");
  CHECK(platform.notes()[2] == "p:2: bb_bw of cluster 'c' has no effect: only a FLAT cluster has a backbone");
  CHECK(platform.notes()[3].starts_with("the radical of cluster 'c' lists 5 hosts"));
}

TEST_CASE("a zone with no routing loads, and refuses every route") {
  const Platform platform =
      parse_platform("<platform><zone id='z' routing='none'><host id='a' speed='1Gf'/></zone></platform>");
  check_refused("no route from host 'a' to host 'a': zone 'z' has no routing",
                [&] { return path(platform, "a", "a"); });
  CHECK_FALSE(platform.loops_through_network(0));
}

TEST_CASE("a state file is refused only if it turns something off") {
  const auto load = [](const char* states) {
    return parse_platform(
        "<platform><zone id='z' routing='Full'>\n<host id='a' speed='1Gf' state_file='s.txt'/></zone></platform>",
        "dir/p.xml", [&](const std::string& file) { return file == "dir/s.txt" ? states : "?"; });
  };
  CHECK(load("0 1\n5 1\n").host_count() == 1);
  check_refused("dir/p.xml:2: 'state_file' of <host>: 's.txt' turns a host or link off",
                [&] { return load("0 1\n5 0\n"); });
  check_refused("dir/p.xml:2: 'state_file' of <host>: dir/s.txt:2: 'off' is not a number",
                [&] { return load("0 1\n5 off\n"); });
}

TEST_CASE("files that are no platform are refused with the cause") {
  using namespace std::string_view_literals;
  const auto refuses = [](std::string_view text, std::string_view message) {
    check_refused(message, [&] { return parse_platform(text, "p"); });
  };
  refuses(" \n", "p:1: the file is empty");
  refuses("\xFF\xFE<\0p\0"sv, "p:1: the file is in UTF-16");
  refuses("<platform>\n<zone>\n</platform>", "p:3: malformed XML");
  refuses("<html/>", "p:1: the outermost element must be <platform>");
  refuses("<platform/>\n<platform/>", "p:2: nothing may follow </platform>");
  refuses("<platform version='3'/>", "versions before 4");
  refuses("<platform version='4.2'/>", "latest version of the format is 4.1");
  refuses("<platform/>", "p:1: a platform needs at least one host");
  refuses("<platform><actor/></platform>", "belongs in a deployment file");
  check_refused("cannot read tests/xml/absent.xml: No such file", [] { return load_platform("tests/xml/absent.xml"); });
  check_refused("cannot read tests/xml: Is a directory", [] { return load_platform("tests/xml"); });
  check_refused("/dev/zero: the file holds null bytes", [] { return load_platform("/dev/zero"); });

  std::string deep = "<platform>";
  for (int depth = 0; depth < 5000; ++depth) deep += concat("<zone id='z", depth, "' routing='Full'>\n");
  for (int depth = 0; depth < 5000; ++depth) deep += "</zone>";
  refuses(deep + "</platform>", "p:1001: <zone id='z1000'>: zones nest at most 1000 deep");
}

/// `declarations` start on line 2, in a zone that follows hosts a and b, router r, links l and d, and clusters.
void check_declaration(const std::string& routing, const std::string& declarations, std::string_view message) {
  const std::string text =
      "<platform><cluster id='far' prefix='f' radical='0-1' speed='1Gf' bw='1GBps' lat='0'/><zone id='z' routing='" +
      routing +
      "'><host id='a' speed='1Gf'/><host id='b' speed='1Gf'/><router id='r'/><link id='l' bandwidth='1GBps'/>"
      "<link id='d' bandwidth='1GBps' sharing_policy='SPLITDUPLEX'/>"
      "<cluster id='c' prefix='n' radical='0-19' speed='1Gf' bw='1GBps' lat='0'/>\n" +
      declarations + "</zone></platform>";
  check_refused(message, [&] { return parse_platform(text, "p"); });
}

void check_in_full(const std::string& declarations, std::string_view message) {
  check_declaration("Full", declarations, message);
}

void check_cluster(const std::string& attributes, std::string_view message) {
  check_in_full("<cluster id='k' speed='1Gf' bw='1GBps' lat='0' " + attributes + "/>", message);
}

TEST_CASE("a mistyped name or value gets its line and the likely meaning") {
  check_cluster("\nlatency='1us'",
                "p:3: <cluster> has no attribute 'latency'; did you mean 'lat'? (valid: id, prefix,");
  check_cluster("topology='FATTREE'",
                "p:2: 'topology' of <cluster>: 'FATTREE' is not a valid value; did you mean 'FAT_TREE'?");
  check_in_full("<host id='h' speed='1Gf' cores='2'/>", "no attribute 'cores'; did you mean 'core'?");
  check_in_full("<Host/>", "p:2: <zone> cannot hold an element 'Host'; did you mean 'host'?");
  check_in_full("<host id='h'/>", "p:2: <host> needs the attribute 'speed'");
  check_in_full("<host id='h' id='i' speed='1Gf'/>", "p:2: <host> gives 'id' twice");
  check_in_full("<host id=' ' speed='1Gf'/>", "p:2: 'id' of <host>: it cannot be empty");
  check_in_full("<host id='h' speed='2,5Gf'/>", "write 2.5Gf, not 2,5Gf");
  check_in_full("<host id='h' speed='1Gf' core='1.5'/>", "'core' of <host>: '1.5' is not a whole number");
  check_in_full("<host id='h' speed='1Gf' pstate='1'/>", "p:2: <host id='h'>: pstate 1 does not exist");
  check_in_full("<link id='m' bandwidth='1GB'/>", "p:2: 'bandwidth' of <link>: '1GB' is not a bandwidth");
  check_in_full("<link id='m' bandwidth='0'/>", "p:2: <link id='m'>: a link's bandwidth must be positive");
  check_in_full("<router id='s' coordinates='1 2'/>", "not three numbers");
  check_in_full("\n  host id='h'/>", "p:3: stray text 'host id='h'/>' inside <zone>");
  check_in_full("<route src='a' dst='cc'><link_ctn id='l'/></route>",
                "named 'cc' has been declared so far; did you mean 'c'?");
  check_in_full("<route src='a' dst='b'>\n<link_ctn id='ll'/></route>", "p:3: <link_ctn id='ll'>: no link named 'll'");
}

TEST_CASE("impossible clusters are refused with the rule") {
  check_cluster("radical='7-0'", "'7-0' lists no host");
  check_cluster("radical='0-99999999999'", "at most 67108864 hosts");
  check_cluster("radical='0-7' topology='TORUS'", "p:2: <cluster> needs the attribute 'topo_parameters'");
  check_cluster("radical='0-7' topology='TORUS' topo_parameters='2x4'", "such as \"4,4,2\"");
  check_cluster("radical='0-7' topology='TORUS' topo_parameters='3,3'",
                "p:2: <cluster id='k'>: the topology holds 9 hosts");
  check_cluster("radical='0-7' topology='FAT_TREE' topo_parameters='2;2,4;1,2'", "is not \"LEVELS;CHILDREN");
  check_cluster("radical='0-7' topology='FAT_TREE' topo_parameters='2;2,4;1;1,1'", "list 2 of '2;2,4;1;1,1' has 1");
  check_cluster("radical='0-7' topology='DRAGONFLY' topo_parameters='2;2;2;1'", "is not \"GROUPS,CABLES;");
  check_cluster("radical='0-7' topology='DRAGONFLY' topo_parameters='4,1;1,1;2,1;1'",
                "4 groups needs at least 4 routers");
  check_cluster("radical='0-7' bb_lat='1us'", "the backbone's bandwidth must be positive");
  check_cluster("radical='0-7' loopback_lat='1us'", "needs a positive loopback_bw");
}

TEST_CASE("a name is used once, even among clusters whose names are never listed") {
  check_in_full("<router id='a'/>", "p:2: <router id='a'>: there is already a host named 'a', in zone 'z'");
  check_in_full("<host id='c' speed='1Gf'/>", "already a zone named 'c'");
  check_in_full("<host id='n7' speed='1Gf'/>", "already a host named 'n7', in zone 'c'");
  check_in_full("<link id='d_UP' bandwidth='1GBps'/>", "already a link named 'd_UP'");
  check_cluster("prefix='n' radical='19-30'", "p:2: <cluster id='k'>: there is already a host named 'n19'");
  check_cluster("prefix='n1' radical='5-9'", "has a host 'n15', but that name is also used elsewhere");
  check_cluster("prefix='n' suffix='2' radical='1'", "has a host 'n12', but that name is also used elsewhere");
  check_cluster("radical='1' router_id='r'", "already a router named 'r'");
  check_in_full("<router id='m1'/>\n<cluster id='k' prefix='m' radical='0-3' speed='1Gf' bw='1GBps' lat='0'/>",
                "p:3: cluster 'k' has a host 'm1'");
}

TEST_CASE("a route that breaks a rule is refused with its line") {
  const auto route = [](const std::string& tag, const std::string& ends, const std::string& link = "id='l'") {
    return concat('<', tag, ' ', ends, "><link_ctn ", link, "/></", tag, '>');
  };
  const std::string a_to_b = "src='a' dst='b'";
  check_in_full("<route src='a' dst='b'/>", "p:2: <route>: a route needs at least one link");
  check_in_full(route("route", a_to_b) + '\n' + route("route", "src='b' dst='a'"),
                "p:3: <route>: there is already a route from host 'b' to host 'a'");
  check_in_full(route("route", a_to_b, "id='d'"), "needs a direction");
  check_in_full(route("route", a_to_b, "id='l' direction='UP'"), "takes no direction");
  check_in_full(route("route", "src='a' dst='f0'"), "host 'f0' is in zone 'far', outside zone 'z'");
  check_in_full(route("route", "src='a' dst='n0'"), "host 'n0' is not a member of zone 'z'");
  check_in_full(route("route", "src='n1' dst='n0'"), "both ends of this route are in zone 'c'");
  check_in_full(route("route", "src='a' dst='c'"), "ends at zone 'c' needs a gateway");
  check_in_full(route("zoneRoute", "src='a' dst='c' gw_dst='f0'"), "but host 'f0' belongs to zone 'far'");
  check_in_full(route("zoneRoute", "src='a' dst='c' gw_dst='c'"), "a gateway is a host or a router");
  check_in_full(route("zoneRoute", "src='a' dst='c' gw_src='b' gw_dst='n0'"), "takes no gateway");
  check_in_full(route("bypassZoneRoute", "src='a' dst='c' gw_dst='n0'"), "a bypass joins two zones, or two hosts");
  check_in_full(route("bypassRoute", a_to_b) + route("bypassRoute", a_to_b), "already a bypass");
  check_declaration("Cluster", route("route", a_to_b), "zone 'z' takes no routes");
  check_declaration("Cluster", "<host_link id='n0' up='l' down='l'/>", "host 'n0' is not a host of zone 'z'");
  check_in_full("<backbone id='k' bandwidth='1GBps' latency='0'/>", "a backbone needs Cluster routing");
  check_in_full("<peer id='p' speed='1Gf' bw_in='1GBps' bw_out='1GBps'/>", "under Cluster and Vivaldi routing");
  check_declaration("Vivaldi", "", "p:1: host 'a' needs coordinates");
}

TEST_CASE("what is not simulated is refused by name") {
  check_in_full("<zone id='w' routing='WIFI'/>", "p:2: 'routing' of <zone>: Wi-Fi is not simulated");
  check_in_full("<link id='w' bandwidth='54Mbps,36Mbps' sharing_policy='WIFI'/>",
                "p:2: 'sharing_policy' of <link>: Wi-Fi");
  check_in_full("<include file='x'/>", "p:2: <include> is no longer part");
  check_in_full("<trace id='t'>0 0</trace>\n<trace_connect trace='t' element='a'/>",
                "p:3: 'trace' of <trace_connect>: 't' turns a host or link off");
  check_in_full("<trace id='t'>0 1</trace><trace_connect trace='t' element='n0' kind='SPEED'/>", "part of a cluster");
  check_in_full("<trace_connect trace='t' element='a' kind='SPEED'/>", "there is no <trace> named 't'");
  check_in_full("<trace\nid='t'>\n0 1\n<!-- a\ncomment -->\n2 x</trace>", "p:7: 'x' is not a number");
}

}  // namespace
}  // namespace smpisim::xml_test
