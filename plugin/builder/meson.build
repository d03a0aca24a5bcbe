# Builder has add-ins in Python up to version 43, and in JavaScript later. It loads only the one
# that names its own version.
install_data('weft-43.plugin', 'weft_builder.py', 'weft-48.plugin', 'weft-builder.js',
  install_dir: get_option('libdir') / 'gnome-builder' / 'plugins',
)
