<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
<cluster id="n" prefix="n" suffix="" radical="3-5,9" speed="1Gf" bw="1GBps" lat="1us"
         limiter_link="7GBps" bb_bw="3GBps" bb_lat="5us" sharing_policy="FATPIPE"/>
</platform>
