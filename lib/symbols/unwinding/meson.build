sources = files(
  'weft-expression.c',
  'weft-unwind.c',
)

unwinding_layer = declare_dependency(
  include_directories: '.',
  dependencies: [base_layer, elf_libraries],
)
layers += static_library('weft-unwinding', sources, dependencies: unwinding_layer, kwargs: layer_options)
weft_sources += sources
