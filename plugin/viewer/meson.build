viewer_resources = gnome.compile_resources('viewer-resources', 'viewer.gresource.xml',
  source_dir: ['.', '../../data'],
  c_name: 'viewer',
  extra_args: '--manual-register',
)
viewer_deps = [weft_gtk_dep, adwaita_dep, math_dep]

# The tests drive the same code.
viewer_dep = declare_dependency(
  link_with: static_library('viewer', viewer_resources,
    'viewer-application.c', 'viewer-dialogs.c', 'viewer-export.c', 'viewer-recording.c',
    'viewer-settings.c', 'viewer-window.c',
    c_args: toolkit_c_args,
    dependencies: viewer_deps,
    include_directories: config_inc,
    link_with: gtk_text_lib,
  ),
  compile_args: toolkit_c_args,
  include_directories: '.',
  dependencies: viewer_deps,
)

executable('weft-viewer', 'main.c',
  dependencies: viewer_dep,
  include_directories: config_inc,
  install: true,
  install_rpath: libdir,
)
