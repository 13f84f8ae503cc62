<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
<cluster id="n" prefix="n" suffix="" radical="5-24" speed="1Gf" bw="1GBps" lat="1us"
         limiter_link="7GBps" topology="TORUS" topo_parameters="4,5" sharing_policy="SHARED"/>
</platform>
