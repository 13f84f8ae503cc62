<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
<zone id="z" routing="Floyd">
<host id="za" speed="1Gf"/>
<host id="zb" speed="1Gf"/>
<host id="zc" speed="1Gf"/>
<host id="zd" speed="1Gf"/>
<host id="ze" speed="1Gf"/>
<host id="zf" speed="1Gf"/>
<host id="zg" speed="1Gf"/>
<host id="zh" speed="1Gf"/>
<router id="zi"/>
<host id="zj" speed="1Gf"/>
<link id="zL1" bandwidth="1MBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
<link id="zL2" bandwidth="2MBps" latency="2us"/>
<link id="zL3" bandwidth="3MBps" latency="3us"/>
<link id="zL4" bandwidth="4MBps" latency="4us"/>
<link id="zL5" bandwidth="5MBps" latency="5us" sharing_policy="SPLITDUPLEX"/>
<link id="zL6" bandwidth="6MBps" latency="6us"/>
<link id="zL7" bandwidth="7MBps" latency="7us" sharing_policy="SPLITDUPLEX"/>
<link id="zL8" bandwidth="8MBps" latency="8us" sharing_policy="SPLITDUPLEX"/>
<link id="zL9" bandwidth="9MBps" latency="9us"/>
<link id="zL10" bandwidth="10MBps" latency="10us"/>
<link id="zL11" bandwidth="11MBps" latency="11us"/>
<link id="zL12" bandwidth="12MBps" latency="12us" sharing_policy="SPLITDUPLEX"/>
<link id="zL13" bandwidth="13MBps" latency="13us"/>
<link id="zL14" bandwidth="14MBps" latency="14us"/>
<link id="zL15" bandwidth="15MBps" latency="15us" sharing_policy="SPLITDUPLEX"/>
<link id="zL16" bandwidth="16MBps" latency="16us"/>
<link id="zL17" bandwidth="17MBps" latency="17us"/>
<link id="zL18" bandwidth="18MBps" latency="18us" sharing_policy="SPLITDUPLEX"/>
<link id="zL19" bandwidth="19MBps" latency="19us"/>
<link id="zL20" bandwidth="20MBps" latency="20us"/>
<link id="zL21" bandwidth="21MBps" latency="21us" sharing_policy="SPLITDUPLEX"/>
<link id="zL22" bandwidth="22MBps" latency="22us"/>
<link id="zL23" bandwidth="23MBps" latency="23us"/>
<link id="zL24" bandwidth="24MBps" latency="24us"/>
<link id="zL25" bandwidth="25MBps" latency="25us"/>
<link id="zL26" bandwidth="26MBps" latency="26us" sharing_policy="SPLITDUPLEX"/>
<link id="zL27" bandwidth="27MBps" latency="27us"/>
<link id="zL28" bandwidth="28MBps" latency="28us"/>
<link id="zL29" bandwidth="29MBps" latency="29us"/>
<link id="zL30" bandwidth="30MBps" latency="30us"/>
<link id="zL31" bandwidth="31MBps" latency="31us"/>
<link id="zL32" bandwidth="32MBps" latency="32us" sharing_policy="SPLITDUPLEX"/>
<link id="zL33" bandwidth="33MBps" latency="33us"/>
<link id="zL34" bandwidth="34MBps" latency="34us"/>
<link id="zL35" bandwidth="35MBps" latency="35us"/>
<link id="zL36" bandwidth="36MBps" latency="36us"/>
<link id="zL37" bandwidth="37MBps" latency="37us"/>
<link id="zL38" bandwidth="38MBps" latency="38us"/>
<route src="zi" dst="za"><link_ctn id="zL1" direction="UP"/></route>
<route src="zd" dst="zj"><link_ctn id="zL2"/><link_ctn id="zL3"/></route>
<route src="zj" dst="zg"><link_ctn id="zL4"/></route>
<route src="za" dst="zf"><link_ctn id="zL5" direction="UP"/></route>
<route src="zj" dst="zc"><link_ctn id="zL6"/></route>
<route src="za" dst="zg"><link_ctn id="zL7" direction="UP"/><link_ctn id="zL8" direction="UP"/></route>
<route src="zd" dst="ze"><link_ctn id="zL9"/><link_ctn id="zL10"/></route>
<route src="zi" dst="zg"><link_ctn id="zL11"/><link_ctn id="zL12" direction="UP"/></route>
<route src="zh" dst="zf"><link_ctn id="zL13"/><link_ctn id="zL14"/></route>
<route src="zf" dst="ze" symmetrical="NO"><link_ctn id="zL15" direction="DOWN"/><link_ctn id="zL16"/></route>
<route src="ze" dst="zf" symmetrical="NO"><link_ctn id="zL17"/></route>
<route src="zd" dst="zh"><link_ctn id="zL18" direction="DOWN"/></route>
<route src="zi" dst="zf"><link_ctn id="zL19"/></route>
<route src="za" dst="zd"><link_ctn id="zL20"/></route>
<route src="zc" dst="zh"><link_ctn id="zL21" direction="DOWN"/><link_ctn id="zL22"/></route>
<route src="zf" dst="zj"><link_ctn id="zL23"/></route>
<route src="zd" dst="zb" symmetrical="NO"><link_ctn id="zL24"/><link_ctn id="zL25"/></route>
<route src="zb" dst="zd" symmetrical="NO"><link_ctn id="zL26" direction="UP"/></route>
<route src="za" dst="zh"><link_ctn id="zL27"/></route>
<route src="zg" dst="ze"><link_ctn id="zL28"/><link_ctn id="zL29"/></route>
<route src="zg" dst="zb" symmetrical="NO"><link_ctn id="zL30"/></route>
<route src="zb" dst="zg" symmetrical="NO"><link_ctn id="zL31"/><link_ctn id="zL32" direction="UP"/></route>
<route src="za" dst="zc"><link_ctn id="zL33"/></route>
<route src="zf" dst="zb"><link_ctn id="zL34"/><link_ctn id="zL35"/></route>
<route src="zf" dst="zc"><link_ctn id="zL36"/><link_ctn id="zL37"/></route>
<route src="zb" dst="za"><link_ctn id="zL38"/></route>
</zone>
</platform>
