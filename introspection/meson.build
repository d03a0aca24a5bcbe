gir = gnome.generate_gir(host_lib, weft_lib,
  sources: [
    version_h, host_headers, host_sources, host_enums, model_headers, model_sources,
    weft_headers, weft_sources, generated_api,
  ],
  namespace: 'Weft',
  nsversion: '1',
  identifier_prefix: 'Weft',
  symbol_prefix: 'weft',
  header: 'weft.h',
  export_packages: 'weft-1',
  includes: ['Gio-2.0'],
  dependencies: weft_dep,
  extra_args: ['-DWEFT_COMPILATION', '--warn-all'],
  fatal_warnings: get_option('werror'),
  install: true,
)

gtk_gir = []
if viewer
  gtk_gir = gnome.generate_gir(gtk_lib,
    sources: [gtk_headers, gtk_sources],
    namespace: 'WeftGtk',
    nsversion: '1',
    identifier_prefix: 'WeftGtk',
    symbol_prefix: 'weft_gtk',
    header: 'weft-gtk.h',
    export_packages: 'weft-gtk-1',
    includes: [gir[0], 'Gtk-4.0'],
    dependencies: weft_gtk_dep,
    extra_args: ['-DWEFT_GTK_COMPILATION', '--warn-all'],
    fatal_warnings: get_option('werror'),
    install: true,
  )
endif

# PyGObject finds gi/overrides in any folder on Python's path.
site_dir = run_command(python, files('../build-aux/site_dir.py'), prefix, check: true).stdout().strip()
install_data('python/gi/overrides/Weft.py', install_dir: site_dir / 'gi' / 'overrides')
if viewer
  install_data('python/gi/overrides/WeftGtk.py', install_dir: site_dir / 'gi' / 'overrides')
endif
install_data('gjs/weft.js', install_dir: pkgdatadir / 'gjs')
install_subdir('command/weft_command', install_dir: pkgdatadir, exclude_directories: '__pycache__')
install_subdir('examples', install_dir: pkgdatadir)
meson.add_install_script(python, files('../build-aux/precompile.py'), pkgdatadir / 'weft_command')

host_build_dir = meson.project_build_root() / 'lib' / 'host'
weft_build_dir = meson.project_build_root() / 'lib'
launcher = {'PYTHON': python.full_path(), 'VERSION': meson.project_version(), 'LOCALEDIR': localedir}
installed_command = configure_file(
  input: 'command/weft.in',
  output: 'weft-installed',
  configuration: launcher + {
    'PACKAGEDIR': pkgdatadir,
    'TYPELIBDIR': libdir / 'girepository-1.0',
    'LIBRARYDIRS': libdir,
    'PLUGINDIR': '',
  },
)
install_data(installed_command,
  rename: 'weft', install_dir: get_option('bindir'), install_mode: 'rwxr-xr-x')
weft_command = configure_file(
  input: 'command/weft.in',
  output: 'weft',
  configuration: launcher + {
    'PACKAGEDIR': meson.current_source_dir() / 'command',
    'TYPELIBDIR': meson.current_build_dir(),
    'LIBRARYDIRS': host_build_dir + ':' + weft_build_dir,
    'PLUGINDIR': plugin_build_dir,
  },
)

binding_env = {
  'GI_TYPELIB_PATH': meson.current_build_dir(),
  'LD_LIBRARY_PATH': ':'.join(host_build_dir, weft_build_dir, weft_build_dir / 'gtk'),
  'PYTHONPATH': meson.current_source_dir() / 'python',
  'WEFT_PLUGIN_PATH': plugin_build_dir,
}
meson.add_devenv(binding_env + {'PATH': meson.current_build_dir()}, method: 'prepend')
