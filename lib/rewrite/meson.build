sources = files(
  'weft-eventlog-copy.c',
  'weft-eventlog-export.c',
  'weft-eventlog-perf.c',
  'weft-perf-cut.c',
  'weft-perf-export.c',
)

rewrite_layer = declare_dependency(
  include_directories: '.',
  dependencies: [join_layer],
)
layers += static_library('weft-rewrite', sources, dependencies: rewrite_layer, kwargs: layer_options)
weft_sources += sources
