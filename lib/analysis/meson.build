sources = files(
  'weft-report-runtime.c',
  'weft-report-samples.c',
  'weft-report-spans.c',
  'weft-report-threads.c',
  'weft-report.c',
)
weft_headers += files(
  'weft-report.h',
)

analysis_layer = declare_dependency(
  include_directories: '.',
  dependencies: [base_layer],
)
layers += static_library('weft-analysis', sources, dependencies: analysis_layer, kwargs: layer_options)
weft_sources += sources
