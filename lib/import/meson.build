sources = files(
  'weft-folded-import.c',
  'weft-hp-import.c',
  'weft-import.c',
  'weft-importers.c',
  'weft-pprof-import.c',
  'weft-pprof-tables.c',
  'weft-syscap-import.c',
  'weft-syscap-names.c',
)
weft_headers += files(
  'weft-importers.h',
)

import_layer = declare_dependency(
  include_directories: '.',
  dependencies: [base_layer],
)
layers += static_library('weft-import', sources, dependencies: import_layer, kwargs: layer_options)
weft_sources += sources
