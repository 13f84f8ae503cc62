<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
<zone id="z" routing="Floyd">
<zone id="za" routing="Full">
<cluster id="zaa" prefix="zaah" suffix="" radical="0-2" speed="1Gf" bw="1GBps" lat="1us" topology="DRAGONFLY" topo_parameters="1,4;3,3;1,2;1" limiter_link="7GBps" sharing_policy="FATPIPE"/>
<zone id="zab" routing="Full">
<host id="zaba" speed="1Gf"/>
<router id="zabb"/>
<host id="zabc" speed="1Gf"/>
<router id="zabd"/>
<link id="zabL1" bandwidth="1MBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
<link id="zabL2" bandwidth="2MBps" latency="2us"/>
<link id="zabL3" bandwidth="3MBps" latency="3us"/>
<link id="zabL4" bandwidth="4MBps" latency="4us" sharing_policy="SPLITDUPLEX"/>
<link id="zabL5" bandwidth="5MBps" latency="5us"/>
<link id="zabL6" bandwidth="6MBps" latency="6us" sharing_policy="SPLITDUPLEX"/>
<link id="zabL7" bandwidth="7MBps" latency="7us"/>
<link id="zabL8" bandwidth="8MBps" latency="8us"/>
<link id="zabL9" bandwidth="9MBps" latency="9us" sharing_policy="SPLITDUPLEX"/>
<link id="zabL10" bandwidth="10MBps" latency="10us"/>
<link id="zabL11" bandwidth="11MBps" latency="11us"/>
<link id="zabL12" bandwidth="12MBps" latency="12us"/>
<link id="zabL13" bandwidth="13MBps" latency="13us"/>
<route src="zabb" dst="zaba"><link_ctn id="zabL1" direction="DOWN"/><link_ctn id="zabL2"/></route>
<route src="zabd" dst="zabc"><link_ctn id="zabL3"/><link_ctn id="zabL4" direction="UP"/></route>
<route src="zaba" dst="zabc"><link_ctn id="zabL5"/><link_ctn id="zabL6" direction="DOWN"/></route>
<route src="zaba" dst="zabd"><link_ctn id="zabL7"/></route>
<route src="zabd" dst="zabb" symmetrical="NO"><link_ctn id="zabL8"/></route>
<route src="zabb" dst="zabd" symmetrical="NO"><link_ctn id="zabL9" direction="UP"/><link_ctn id="zabL10"/></route>
<route src="zabc" dst="zabb"><link_ctn id="zabL11"/></route>
<bypassRoute src="zabd" dst="zaba"><link_ctn id="zabL12"/><link_ctn id="zabL13"/></bypassRoute>
</zone>
<cluster id="zac" prefix="zach" suffix="" radical="5-7" speed="1Gf" bw="1GBps" lat="1us" topology="FAT_TREE" topo_parameters="2;1,3;1,2;2,2" loopback_bw="9GBps" loopback_lat="2ns"/>
<link id="zaL1" bandwidth="1MBps" latency="1us"/>
<link id="zaL2" bandwidth="2MBps" latency="2us" sharing_policy="SPLITDUPLEX"/>
<link id="zaL3" bandwidth="3MBps" latency="3us" sharing_policy="SPLITDUPLEX"/>
<link id="zaL4" bandwidth="4MBps" latency="4us"/>
<link id="zaL5" bandwidth="5MBps" latency="5us"/>
<link id="zaL6" bandwidth="6MBps" latency="6us"/>
<link id="zaL7" bandwidth="7MBps" latency="7us"/>
<zoneRoute src="zaa" dst="zac" gw_src="zaah2" gw_dst="zach5" symmetrical="NO"><link_ctn id="zaL1"/><link_ctn id="zaL2" direction="UP"/></zoneRoute>
<zoneRoute src="zac" dst="zaa" gw_src="zach7" gw_dst="zaah2" symmetrical="NO"><link_ctn id="zaL3" direction="DOWN"/><link_ctn id="zaL4"/></zoneRoute>
<zoneRoute src="zab" dst="zaa" gw_src="zabd" gw_dst="zaah0"><link_ctn id="zaL5"/><link_ctn id="zaL6"/></zoneRoute>
<zoneRoute src="zac" dst="zab" gw_src="zach5" gw_dst="zaba"><link_ctn id="zaL7"/></zoneRoute>
</zone>
<zone id="zb" routing="Floyd">
<zone id="zba" routing="Full">
<host id="zbaa" speed="1Gf"/>
<router id="zbab"/>
<host id="zbac" speed="1Gf"/>
<link id="zbaL1" bandwidth="1MBps" latency="1us"/>
<link id="zbaL2" bandwidth="2MBps" latency="2us"/>
<link id="zbaL3" bandwidth="3MBps" latency="3us"/>
<link id="zbaL4" bandwidth="4MBps" latency="4us" sharing_policy="SPLITDUPLEX"/>
<link id="zbaL5" bandwidth="5MBps" latency="5us"/>
<link id="zbaL6" bandwidth="6MBps" latency="6us"/>
<route src="zbab" dst="zbac"><link_ctn id="zbaL1"/><link_ctn id="zbaL2"/></route>
<route src="zbaa" dst="zbab"><link_ctn id="zbaL3"/><link_ctn id="zbaL4" direction="UP"/></route>
<route src="zbac" dst="zbaa"><link_ctn id="zbaL5"/></route>
<bypassRoute src="zbab" dst="zbac"><link_ctn id="zbaL6"/></bypassRoute>
</zone>
<cluster id="zbb" prefix="zbbh" suffix="" radical="5-6" speed="1Gf" bw="1GBps" lat="1us" topology="FAT_TREE" topo_parameters="1;2;3;1" sharing_policy="FATPIPE"/>
<link id="zbL1" bandwidth="1MBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
<zoneRoute src="zba" dst="zbb" gw_src="zbac" gw_dst="zbbh6"><link_ctn id="zbL1" direction="DOWN"/></zoneRoute>
</zone>
<cluster id="zc" prefix="zch" suffix="" radical="0-1" speed="1Gf" bw="1GBps" lat="1us" topology="FAT_TREE" topo_parameters="1;2;2;2" sharing_policy="SHARED"/>
<link id="zL1" bandwidth="1MBps" latency="1us"/>
<link id="zL2" bandwidth="2MBps" latency="2us"/>
<link id="zL3" bandwidth="3MBps" latency="3us"/>
<zoneRoute src="zb" dst="zc" gw_src="zbac" gw_dst="zch0"><link_ctn id="zL1"/></zoneRoute>
<zoneRoute src="zb" dst="za" gw_src="zbaa" gw_dst="zabd"><link_ctn id="zL2"/></zoneRoute>
<bypassZoneRoute src="za" dst="zc" gw_src="zabc" gw_dst="zch0"><link_ctn id="zL3"/></bypassZoneRoute>
</zone>
</platform>
