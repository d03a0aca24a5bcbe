sources = files(
  'weft-space.c',
)

spaces_layer = declare_dependency(
  include_directories: '.',
  dependencies: [base_layer],
)
layers += static_library('weft-spaces', sources, dependencies: spaces_layer, kwargs: layer_options)
weft_sources += sources
