<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/weft">
    <file>flamegraph.js</file>
    <file>heap-chart.js</file>
  </gresource>
</gresources>
