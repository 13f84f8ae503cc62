<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
<cluster id="n" prefix="n" suffix="" radical="0-53" speed="1Gf" bw="1GBps" lat="1us"
         limiter_link="7GBps" topology="DRAGONFLY" topo_parameters="3,4;3,3;3,2;2"/>
</platform>
