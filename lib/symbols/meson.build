elf_libraries = [dependency('libdw', version: '>= 0.188'), dependency('libelf')]

subdir('spaces')
subdir('binaries')
subdir('unwinding')
subdir('names')

sources = files(
  'weft-address-spaces.c',
  'weft-code-reader.c',
  'weft-disassemble.c',
  'weft-mapping.c',
  'weft-naming-options.c',
  'weft-processes-check.c',
  'weft-processes.c',
  'weft-recorded-machine.c',
  'weft-site-cache.c',
  'weft-walker.c',
)
weft_headers += files(
  'weft-mapping.h',
  'weft-processes.h',
)

symbols_layer = declare_dependency(
  include_directories: '.',
  dependencies: [
    perf_layer, names_layer,
    dependency('capstone').partial_dependency(compile_args: true, includes: true),
  ],
)
layers += static_library('weft-symbols', sources, dependencies: symbols_layer, kwargs: layer_options)
weft_sources += sources
