<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
<zone id="z" routing="Vivaldi">
  <peer id="a" speed="1Gf" bw_in="1GBps" bw_out="2GBps" coordinates="0 0 1"/>
  <peer id="b" speed="1Gf" bw_in="1GBps" bw_out="2GBps" coordinates="3 4 2"/>
</zone>
</platform>
