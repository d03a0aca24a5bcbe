toolkit_c_args = [
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8', '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
]

gtk_headers = files(
  'weft-gtk-call-tree.h',
  'weft-gtk-comparison.h',
  'weft-gtk-flame-graph.h',
  'weft-gtk-function-list.h',
  'weft-gtk-heap-chart.h',
  'weft-gtk-profile-view.h',
  'weft-gtk-source-view.h',
  'weft-gtk-state.h',
  'weft-gtk-summary.h',
  'weft-gtk-timeline.h',
  'weft-gtk-view.h',
  'weft-gtk.h',
)
gtk_sources = files(
  'weft-gtk-banner.c',
  'weft-gtk-call-tree.c',
  'weft-gtk-calls.c',
  'weft-gtk-cell.c',
  'weft-gtk-comparison.c',
  'weft-gtk-costs.c',
  'weft-gtk-digest.c',
  'weft-gtk-drawing.c',
  'weft-gtk-files.c',
  'weft-gtk-filter.c',
  'weft-gtk-flame-graph.c',
  'weft-gtk-flames.c',
  'weft-gtk-function-list.c',
  'weft-gtk-function-menu.c',
  'weft-gtk-heap-chart.c',
  'weft-gtk-items.c',
  'weft-gtk-lane-list.c',
  'weft-gtk-lane-painting.c',
  'weft-gtk-lane-tips.c',
  'weft-gtk-listing.c',
  'weft-gtk-nodes.c',
  'weft-gtk-pages.c',
  'weft-gtk-palette.c',
  'weft-gtk-profile-view-loading.c',
  'weft-gtk-profile-view.c',
  'weft-gtk-record-list.c',
  'weft-gtk-rows.c',
  'weft-gtk-selection-bar.c',
  'weft-gtk-source-view.c',
  'weft-gtk-stacking.c',
  'weft-gtk-state.c',
  'weft-gtk-summary.c',
  'weft-gtk-table.c',
  'weft-gtk-timeline-drawing.c',
  'weft-gtk-timeline-input.c',
  'weft-gtk-timeline.c',
  'weft-gtk-view.c',
  'weft-gtk-widgets.c',
)

# The viewer shows text from recordings too, and links this itself.
gtk_text_lib = static_library('weft-gtk-text', 'weft-gtk-text.c',
  dependencies: [gio_dep, math_dep],
  include_directories: config_inc,
  gnu_symbol_visibility: 'hidden',
)

gtk_lib = shared_library('weft-gtk-1', gtk_sources,
  gnome.compile_resources('weft-gtk-resources', 'weft-gtk.gresource.xml',
    c_name: 'weft_gtk',
    extra_args: '--internal',
  ),
  c_args: [library_c_args, toolkit_c_args, '-DWEFT_GTK_COMPILATION'],
  dependencies: [host_dep, math_dep, gtk_dep, adwaita_dep, source_view_dep],
  include_directories: config_inc,
  link_with: gtk_text_lib,
  link_args: library_link_args,
  gnu_symbol_visibility: 'hidden',
  version: library_version,
  install: true,
  install_rpath: '$ORIGIN',
)
install_headers(gtk_headers, install_dir: headerdir)

weft_gtk_dep = declare_dependency(
  link_with: gtk_lib,
  include_directories: '.',
  dependencies: [host_dep, gtk_dep],
)
meson.override_dependency('weft-gtk-1', weft_gtk_dep)

pkgconfig.generate(
  name: 'weft-gtk-1',
  description: 'GTK widgets that show Weft profiles',
  libraries: gtk_lib,
  requires: ['weft-host-1', 'gtk4 >= 4.8'],
  subdirs: 'weft-1',
)
