<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/weft/Gtk">
    <file>profile-view.ui</file>
    <file>selection-bar.ui</file>
    <file>style.css</file>
  </gresource>
</gresources>
