sources = files(
  'weft-archive-inputs.c',
  'weft-archive.c',
  'weft-members.c',
)
weft_headers += files(
  'weft-archive.h',
)

archive_layer = declare_dependency(
  include_directories: '.',
  dependencies: [perf_layer, eventlog_layer, binaries_layer, dependency('libarchive', version: '>= 3.4')],
)
layers += static_library('weft-archive', sources, dependencies: archive_layer, kwargs: layer_options)
weft_sources += sources
