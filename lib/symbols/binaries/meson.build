sources = files(
  'weft-binary-debug.c',
  'weft-binary-find.c',
  'weft-binary-identity.c',
  'weft-binary.c',
  'weft-dates.c',
  'weft-debuginfod.c',
  'weft-dwarf-names.c',
  'weft-dwarf-sections.c',
  'weft-dwarf.c',
  'weft-eh-frame.c',
  'weft-elf-file.c',
  'weft-elf-symbols.c',
  'weft-ghc-code.c',
  'weft-go-symbols.c',
  'weft-jit-source.c',
  'weft-jit.c',
  'weft-kernel.c',
  'weft-search.c',
  'weft-split-dwarf.c',
  'weft-stubs.c',
  'weft-symbol-files.c',
  'weft-symtab.c',
)

# Only its header is needed, which lies beside libdw's; the library is loaded on first use. Even a
# partial dependency would link the GIR's scanner to it, and under ASan that hangs at its exit.
dependency('libdebuginfod')

binaries_layer = declare_dependency(
  include_directories: '.',
  dependencies: [base_layer, elf_libraries],
)
layers += static_library('weft-binaries', sources, dependencies: binaries_layer, kwargs: layer_options)
weft_sources += sources
