sources = files(
  'weft-address-spaces.c',
  'weft-binary.c',
  'weft-demangle.c',
  'weft-dwarf.c',
  'weft-elf-symbols.c',
  'weft-expression.c',
  'weft-jit.c',
  'weft-kernel.c',
  'weft-mapping.c',
  'weft-naming-options.c',
  'weft-processes-check.c',
  'weft-processes.c',
  'weft-search.c',
  'weft-sites.c',
  'weft-space.c',
  'weft-stacks.c',
  'weft-symtab.c',
  'weft-unwind.c',
)
weft_headers += files(
  'weft-mapping.h',
  'weft-processes.h',
)

libraries = [
  dependency('libdw', version: '>= 0.188'), dependency('libelf'),
  cc.find_library('iberty', has_headers: 'libiberty/demangle.h'),
]

symbols_layer = declare_dependency(
  include_directories: '.',
  dependencies: [perf_layer, libraries],
)
layers += static_library('weft-symbols', sources, dependencies: symbols_layer, kwargs: layer_options)
weft_sources += sources
