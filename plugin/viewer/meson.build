viewer_resources = gnome.compile_resources('viewer-resources', 'viewer.gresource.xml',
  source_dir: ['.', '../../data'],
  c_name: 'viewer',
  extra_args: '--manual-register',
)
viewer_deps = [host_dep, math_dep, gtk_dep, adwaita_dep]

# The tests drive the same code.
viewer_dep = declare_dependency(
  link_with: static_library('viewer', viewer_resources,
    'viewer-application.c', 'viewer-area.c', 'viewer-costs.c', 'viewer-export.c', 'viewer-flame.c',
    'viewer-functions.c', 'viewer-lane-drawing.c', 'viewer-lane.c', 'viewer-model.c',
    'viewer-page.c', 'viewer-recording.c',
    'viewer-style.c', 'viewer-timeline.c', 'viewer-tree.c', 'viewer-window.c',
    c_args: ['-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8', '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
             '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2'],
    dependencies: viewer_deps,
    include_directories: config_inc,
  ),
  include_directories: '.',
  dependencies: viewer_deps,
)

executable('weft-viewer', 'main.c',
  dependencies: viewer_dep,
  include_directories: config_inc,
  install: true,
  install_rpath: libdir,
)
