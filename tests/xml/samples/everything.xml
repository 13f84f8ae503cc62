<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <config>
    <prop id="smpi/os" value="0:1us:0"/>
    <prop id="network/crosstraffic" value="no"/>
  </config>
  <AS id="world" routing="DijkstraCache">
    <prop id="owner" value="lab"/>
    <zone id="office" routing="Full">
      <host id="desk" speed="2Gf, 1Gf,0f" core="4" pstate="1" speed_file="load.txt">
        <prop id="watts" value="80"/>
        <disk id="ssd" read_bw="500MBps" write_bw="400MBps"><prop id="size" value="1TB"/></disk>
      </host>
      <host id="laptop" speed="1gigaflops"/>
      <link id="wire" bandwidth="1Gbps" latency="50us" sharing_policy="SPLITDUPLEX"/>
      <route src="desk" dst="laptop"><link_ctn id="wire" direction="UP"/></route>
      <trace_connect trace="rush_hour" element="wire" kind="BANDWIDTH"/>
    </zone>
    <cluster id="rack" prefix="node-" suffix=".lab" radical="1-2,8" speed="10Gf" core="2" bw="10GBps" lat="1us"
             bb_bw="20GBps" bb_sharing_policy="FATPIPE" loopback_bw="40GBps" router_id="gateway">
      <prop id="watts" value="300"/>
    </cluster>
    <link id="uplink" bandwidth="1.25GBps" sharing_policy="FATPIPE" latency_file="load.txt"/>
    <trace id="rush_hour" periodicity="10">
      0 125e6
      4 25e6
    </trace>
    <ASroute src="office" dst="rack" gw_src="desk" gw_dst="gateway"><link_ctn id="uplink"/></ASroute>
  </AS>
</platform>
