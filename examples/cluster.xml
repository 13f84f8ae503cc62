<?xml version="1.0"?>
<platform version="4.1">
  <!-- 64 nodes on a two-level fat-tree of 100 Gb/s links, tapered 2:1 at the leaves. -->
  <zone id="world" routing="Full">
    <cluster id="cluster" prefix="node-" suffix="" radical="0-63" speed="20Gf" core="1"
             bw="12.5GBps" lat="500ns" topology="FAT_TREE" topo_parameters="2;8,8;1,4;1,1"
             loopback_bw="40GBps" loopback_lat="200ns"/>
  </zone>
</platform>
