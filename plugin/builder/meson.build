# Builder loads only an add-in that names its own version, and complains of any other. Version 43
# came with GTK 4.8 and takes Python; the add-in in C is for version 48.
builder_plugin_dir = get_option('libdir') / 'gnome-builder' / 'plugins'
is_builder_43 = gtk_dep.version().version_compare('< 4.10')

builder_module = shared_module('weft-builder', 'weft-builder.c',
  c_args: toolkit_c_args,
  dependencies: weft_gtk_dep,
  gnu_symbol_visibility: 'hidden',
  link_args: cc.get_supported_link_arguments('-Wl,-z,nodelete'),
  install: not is_builder_43,
  install_dir: builder_plugin_dir,
  install_rpath: '$ORIGIN/../..',
)
install_data(is_builder_43 ? ['weft-43.plugin', 'weft_builder.py'] : 'weft-48.plugin',
  install_dir: builder_plugin_dir,
)
