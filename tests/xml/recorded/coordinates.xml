<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
<zone id="z" routing="Vivaldi">
  <host id="a" speed="1Gf" coordinates="0 0 1"/>
  <host id="b" speed="1Gf" coordinates="3 4 2"/>
</zone>
</platform>
