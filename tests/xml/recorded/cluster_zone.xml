<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
<zone id="z" routing="Cluster">
  <host id="a" speed="1Gf"/>
  <host id="b" speed="1Gf"/>
  <link id="l" bandwidth="1GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="m" bandwidth="1GBps" latency="1us"/>
  <host_link id="a" up="l_UP" down="l_DOWN"/>
  <host_link id="b" up="m" down="m"/>
  <cabinet id="k" prefix="k" suffix="" radical="1-2" speed="1Gf" bw="1GBps" lat="3us"/>
  <backbone id="bb" bandwidth="2GBps" latency="5us"/>
</zone>
</platform>
