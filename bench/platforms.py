"""The five topologies of the benchmarks, with links of 100 or 200 Gb/s, from 64 hosts to a million."""

from pathlib import Path

TOPOLOGIES = ["flat", "backbone", "fattree", "torus", "dragonfly"]

# By host count: the fat-tree (tapered 2:1 at the leaves), the torus and the dragonfly.
SHAPES = {
    64: ("2;8,8;1,4;1,1", "4,4,4", "4,2;2,2;4,1;2"),
    256: ("2;16,16;1,8;1,1", "8,8,4", "4,4;4,2;4,1;4"),
    1024: ("2;32,32;1,16;1,1", "16,8,8", "8,4;4,2;8,1;4"),
    4096: ("3;32,16,8;1,16,16;1,1,1", "16,16,16", "16,4;4,2;16,1;4"),
    16384: ("3;32,32,16;1,16,32;1,1,1", "32,32,16", "16,8;8,2;16,1;8"),
    65536: ("3;32,32,64;1,16,32;1,1,1", "64,32,32", "32,8;8,2;32,1;8"),
    262144: ("3;64,64,64;1,32,64;1,1,1", "64,64,64", "64,8;8,2;64,1;8"),
    1048576: ("3;64,128,128;1,32,128;1,1,1", "16,16,16,16,16", "64,8;16,2;64,1;16"),
}


def network(topology: str, hosts: int) -> str:
    fattree, torus, dragonfly = SHAPES[hosts]
    return {
        "flat": 'bw="25GBps" lat="500ns"',
        "backbone": f'bw="25GBps" lat="500ns" bb_bw="{25 * hosts // 4}GBps" bb_lat="200ns"',
        "fattree": f'bw="25GBps" lat="250ns" topology="FAT_TREE" topo_parameters="{fattree}"',
        "torus": f'bw="12.5GBps" lat="150ns" topology="TORUS" topo_parameters="{torus}"',
        "dragonfly": f'bw="25GBps" lat="250ns" topology="DRAGONFLY" topo_parameters="{dragonfly}"',
    }[topology]


def write_platform(topology: str, ranks: int, folder: Path) -> Path:
    """The smallest platform with a host for each rank."""
    hosts = min(count for count in SHAPES if count >= ranks)
    path = folder / f"{topology}-{hosts}.xml"
    path.write_text(f"""<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <zone id="world" routing="Full">
    <cluster id="{topology}" prefix="node-" suffix="" radical="0-{hosts - 1}" speed="100Gf"
             {network(topology, hosts)} loopback_bw="100GBps" loopback_lat="0"/>
  </zone>
</platform>
""")
    return path


def placement_flags(platform: Path, ranks: int) -> list[str | Path]:
    """Puts rank i on host i, under either simulator."""
    hostfile = platform.with_name(f"hosts-{ranks}")
    hostfile.write_text("".join(f"node-{rank}\n" for rank in range(ranks)))
    return ["-np", str(ranks), "-platform", platform, "-hostfile", hostfile]
