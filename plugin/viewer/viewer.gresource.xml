<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/weft/Viewer">
    <file>viewer-recording.ui</file>
    <file>viewer-settings.ui</file>
    <file>viewer-window.ui</file>
    <file alias="gtk/help-overlay.ui">help-overlay.ui</file>
    <file alias="icons/scalable/apps/org.weft.Viewer.svg">org.weft.Viewer.svg</file>
  </gresource>
</gresources>
