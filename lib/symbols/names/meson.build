sources = files(
  'weft-demangle.c',
  'weft-file-sites.c',
  'weft-haskell-names.c',
  'weft-site-rules.c',
  'weft-site-table.c',
  'weft-sites.c',
)

demanglers = cc.find_library('iberty', has_headers: 'libiberty/demangle.h')

names_layer = declare_dependency(
  include_directories: '.',
  dependencies: [spaces_layer, binaries_layer, unwinding_layer, demanglers],
)
layers += static_library('weft-names', sources, dependencies: names_layer, kwargs: layer_options)
weft_sources += sources
