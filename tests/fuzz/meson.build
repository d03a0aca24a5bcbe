specimens_dep = declare_dependency(
  sources: files('specimens.c'),
  include_directories: '.',
  dependencies: [support_dep, dependency('libzstd')],
)

# Not built as a library of the project, which would carry the sanitizers' code.
binaries = []
foreach name, flags : {
  'dwarf-5': ['-gdwarf-5'],
  'dwarf-4': ['-gdwarf-4', '-fno-asynchronous-unwind-tables', '-gz'],
}
  binaries += custom_target(name, input: '../programs/specimen.c', output: name + '.elf',
    command: [cc.cmd_array(), flags, '-O1', '-fPIC', '-shared', '-nostdlib',
              '-Wl,--build-id,-z,noseparate-code,-z,norelro', '@INPUT@', '-o', '@OUTPUT@'],
  )
endforeach
seeds = custom_target('seeds',
  input: [binaries, stored_profiles,
          files('../fixtures/chain-aarch64.elf', '../fixtures/spin.data',
                          '../fixtures/tracepoint.data', '../fixtures/queens.eventlog', 'seed.hp')],
  output: 'seeds',
  command: [
    executable('make-seeds', 'make-seeds.c', dependencies: [specimens_dep, weft_dep],
               build_by_default: false),
    '@OUTPUT@', '@INPUT@',
  ],
)

# tests/fuzz/run instruments the library, and the targets then take their main from libFuzzer.
is_fuzzing = '-fsanitize=fuzzer-no-link' in get_option('c_args')
fuzz_lib = static_library('fuzz', 'decoding.c', 'fuzz.c', 'importing.c',
                          is_fuzzing ? [] : 'replay.c',
                          dependencies: [support_dep, weft_internal_dep], build_by_default: false)
foreach name : ['eventlog', 'folded', 'hp', 'jit', 'order', 'perf', 'pprof', 'stg', 'syscap',
                'timeline', 'unwind']
  program = executable('fuzz-' + name, f'fuzz-@name@.c', link_whole: fuzz_lib,
                       link_args: is_fuzzing ? '-fsanitize=fuzzer' : [],
                       dependencies: [support_dep, weft_internal_dep], build_by_default: false)
  folders = [seeds.full_path() / name]
  if fs.is_dir('findings' / name)
    folders += meson.current_source_dir() / 'findings' / name
  endif
  if not is_fuzzing
    test('fuzz-' + name, program, args: folders, suite: 'fuzz', protocol: 'tap', env: test_env,
         depends: seeds, timeout: 300)
  endif
endforeach
