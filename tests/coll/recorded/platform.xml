<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <zone id="world" routing="Full">
    <cluster id="c" prefix="n" suffix="" radical="0-4199" speed="1Gf" bw="1.25GBps" lat="2us"
             bb_bw="10GBps" bb_lat="1us" loopback_bw="8GBps" loopback_lat="100ns"/>
  </zone>
</platform>
