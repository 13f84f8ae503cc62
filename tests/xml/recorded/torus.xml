<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
<cluster id="n" prefix="n" suffix="" radical="0-59" speed="1Gf" bw="1GBps" lat="1us"
         topology="TORUS" topo_parameters="6,2,5" loopback_bw="9GBps" loopback_lat="2ns"/>
</platform>
