#!/usr/bin/python3
"""Records SimGrid's routes on a platform, for recorded_routes_test.cpp. Needs Debian's python3-simgrid.

    tests/xml/record_routes.py tests/xml/recorded/NAME.xml > tests/xml/recorded/NAME.routes

Each line holds two hosts, the latency, and each link as NAME/BANDWIDTH.
"""

import itertools
import random
import sys

import simgrid

MOST_PAIRS = 80


def record(hosts):
    pairs = list(itertools.product(hosts, repeat=2))
    for index in sorted(random.Random(0).sample(range(len(pairs)), min(len(pairs), MOST_PAIRS))):
        source, target = pairs[index]
        links, latency = source.route_to(target)
        print(source.name, target.name, f"{latency:.10g}", *(f"{link.name}/{link.bandwidth:g}" for link in links))


engine = simgrid.Engine([sys.argv[0], "--log=root.thres:critical"])
engine.load_platform(sys.argv[1])
# Routing tables are complete only once the simulation runs.
simgrid.Actor.create("recorder", engine.all_hosts[0], record, sorted(engine.all_hosts, key=lambda host: host.name))
engine.run()
