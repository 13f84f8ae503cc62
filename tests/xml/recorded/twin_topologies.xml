<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
<zone id="world" routing="Floyd">
<cluster id="f" prefix="f" suffix="" radical="0-5" speed="1Gf" bw="1GBps" lat="1us"
         topology="FAT_TREE" topo_parameters="2;3,2;2,2;2,2"/>
<cluster id="g" prefix="g" suffix="" radical="0-8" speed="1Gf" bw="1GBps" lat="1us"
         topology="FAT_TREE" topo_parameters="2;3,3;2,2;1,3"/>
<cluster id="d" prefix="d" suffix="" radical="0-3" speed="1Gf" bw="1GBps" lat="1us"
         topology="DRAGONFLY" topo_parameters="2,4;1,3;2,2;1"/>
<cluster id="e" prefix="e" suffix="" radical="0-3" speed="1Gf" bw="1GBps" lat="1us"
         topology="DRAGONFLY" topo_parameters="1,4;2,3;2,2;1"/>
<link id="x" bandwidth="2GBps" latency="1ms"/>
<zoneRoute src="f" dst="g" gw_src="f1" gw_dst="g2"><link_ctn id="x"/></zoneRoute>
<zoneRoute src="g" dst="d" gw_src="g1" gw_dst="d2"><link_ctn id="x"/></zoneRoute>
<zoneRoute src="d" dst="e" gw_src="d1" gw_dst="e2"><link_ctn id="x"/></zoneRoute>
</zone>
</platform>
