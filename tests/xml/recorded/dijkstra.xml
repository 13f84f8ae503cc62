<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
<zone id="z" routing="DijkstraCache">
<host id="za" speed="1Gf"/>
<host id="zb" speed="1Gf"/>
<router id="zc"/>
<host id="zd" speed="1Gf"/>
<host id="ze" speed="1Gf"/>
<host id="zf" speed="1Gf"/>
<router id="zg"/>
<link id="zL1" bandwidth="1MBps" latency="1us"/>
<link id="zL2" bandwidth="2MBps" latency="2us" sharing_policy="SPLITDUPLEX"/>
<link id="zL3" bandwidth="3MBps" latency="3us"/>
<link id="zL4" bandwidth="4MBps" latency="4us"/>
<link id="zL5" bandwidth="5MBps" latency="5us" sharing_policy="SPLITDUPLEX"/>
<link id="zL6" bandwidth="6MBps" latency="6us"/>
<link id="zL7" bandwidth="7MBps" latency="7us"/>
<link id="zL8" bandwidth="8MBps" latency="8us"/>
<link id="zL9" bandwidth="9MBps" latency="9us"/>
<link id="zL10" bandwidth="10MBps" latency="10us"/>
<link id="zL11" bandwidth="11MBps" latency="11us"/>
<link id="zL12" bandwidth="12MBps" latency="12us" sharing_policy="SPLITDUPLEX"/>
<link id="zL13" bandwidth="13MBps" latency="13us"/>
<link id="zL14" bandwidth="14MBps" latency="14us"/>
<link id="zL15" bandwidth="15MBps" latency="15us"/>
<link id="zL16" bandwidth="16MBps" latency="16us" sharing_policy="SPLITDUPLEX"/>
<link id="zL17" bandwidth="17MBps" latency="17us"/>
<link id="zL18" bandwidth="18MBps" latency="18us" sharing_policy="SPLITDUPLEX"/>
<link id="zL19" bandwidth="19MBps" latency="19us"/>
<link id="zL20" bandwidth="20MBps" latency="20us"/>
<link id="zL21" bandwidth="21MBps" latency="21us"/>
<route src="zb" dst="za"><link_ctn id="zL1"/></route>
<route src="zg" dst="zd" symmetrical="NO"><link_ctn id="zL2" direction="DOWN"/></route>
<route src="zd" dst="zg" symmetrical="NO"><link_ctn id="zL3"/></route>
<route src="zb" dst="zc"><link_ctn id="zL4"/></route>
<route src="ze" dst="zc"><link_ctn id="zL5" direction="UP"/><link_ctn id="zL6"/></route>
<route src="zc" dst="zf"><link_ctn id="zL7"/></route>
<route src="za" dst="zd" symmetrical="NO"><link_ctn id="zL8"/><link_ctn id="zL9"/></route>
<route src="zd" dst="za" symmetrical="NO"><link_ctn id="zL10"/></route>
<route src="za" dst="ze"><link_ctn id="zL11"/></route>
<route src="zg" dst="ze"><link_ctn id="zL12" direction="DOWN"/><link_ctn id="zL13"/></route>
<route src="zc" dst="zd"><link_ctn id="zL14"/><link_ctn id="zL15"/></route>
<route src="ze" dst="zd" symmetrical="NO"><link_ctn id="zL16" direction="UP"/><link_ctn id="zL17"/></route>
<route src="zd" dst="ze" symmetrical="NO"><link_ctn id="zL18" direction="DOWN"/><link_ctn id="zL19"/></route>
<bypassRoute src="ze" dst="zc"><link_ctn id="zL20"/><link_ctn id="zL21"/></bypassRoute>
</zone>
</platform>
