sources = files(
  'weft-bands.c',
  'weft-forwarder.c',
  'weft-fresh-file.c',
  'weft-notices.c',
  'weft-packing.c',
  'weft-pool.c',
  'weft-slice.c',
  'weft-text.c',
)

base_layer = declare_dependency(
  include_directories: '.',
  dependencies: [host_dep, gio_unix_dep, gmodule_dep, math_dep, dependency('libzstd')],
)
layers += static_library('weft-base', sources, dependencies: base_layer, kwargs: layer_options)
weft_sources += sources
