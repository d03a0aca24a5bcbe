support_inc = include_directories('support')
support_sources = files('support/log-builder.c', 'support/perf-builder.c', 'support/support.c')
support_dep = declare_dependency(
  link_with: static_library('support', support_sources,
    dependencies: weft_dep.partial_dependency(compile_args: true, includes: true, sources: true)),
  include_directories: support_inc,
)
transcript_dep = declare_dependency(
  link_with: static_library('transcript', 'support/transcript.c', dependencies: host_dep),
  include_directories: support_inc,
)

test_env = {
  'G_DEBUG': 'fatal-warnings',
  'G_SLICE': 'always-malloc',
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'GIO_USE_VFS': 'local',
  'HOME': meson.current_build_dir() / 'scratch',
  'LC_ALL': 'C.UTF-8',
  'LSAN_OPTIONS': 'suppressions=' + meson.current_source_dir() / 'lsan.supp',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  'WEFT_PLUGIN_PATH': plugin_build_dir,
  'XDG_DATA_HOME': meson.current_build_dir() / 'scratch',
}

# A test that links the internals must not load the plugin, which has the same types.
public = [weft_dep, support_dep, transcript_dep]
c_tests = {}
python_tests = ['introspection/test_bindings']
subdir('command')
subdir('diff')
subdir('eventlog')
subdir('export')
subdir('host')
subdir('import')
subdir('model')
subdir('perf')
subdir('reader')
subdir('record')
subdir('symbols')
subdir('timeline')

foreach name, dependencies : c_tests
  program = executable(fs.name(name), name + '.c', dependencies: dependencies,
                       build_by_default: false)
  test(fs.name(name), program, suite: fs.parent(name), protocol: 'tap', env: test_env,
       depends: [plugin_module, plugin_info], timeout: 300)
endforeach

reference_pages = {'perf': files('../docs/perf-data.md'), 'eventlog': files('../docs/eventlog.md')}
updates = []
foreach name, page : reference_pages
  test(name + '-reference', python, args: ['-B', generator, schemas[name], 'check', page],
       suite: 'docs')
  updates += run_target(f'update-@name@-reference',
                        command: [python, '-B', generator, schemas[name], 'docs', page])
endforeach
alias_target('update-docs', updates)

if introspection
  script_env = test_env + binding_env + {
    'PYTHONDONTWRITEBYTECODE': '1',
    'PYTHONPATH': binding_env['PYTHONPATH'] + ':' + meson.current_source_dir() / 'support',
    'WEFT': meson.project_build_root() / 'introspection' / 'weft',
  }
  if get_option('b_sanitize').contains('address')
    # Neither interpreter frees everything at its exit. The C tests look for leaks.
    runtime = run_command(cc, '-print-file-name=libasan.so', check: true).stdout().strip()
    script_env += {'LD_PRELOAD': runtime, 'ASAN_OPTIONS': 'detect_leaks=0'}
  endif

  foreach name : python_tests
    test(fs.name(name), python, args: files(name + '.py'), suite: fs.parent(name), protocol: 'tap',
         env: script_env, depends: [gir, plugin_module], timeout: 600)
  endforeach
  test('test-bindings', find_program('gjs', required: false, disabler: true),
       args: ['-m', files('introspection/test-bindings.js'), meson.current_source_dir()],
       suite: 'introspection', protocol: 'tap', env: script_env, depends: [gir, plugin_module],
       timeout: 600)

  bench_env = binding_env + {'WEFT': script_env['WEFT'], 'PYTHONPATH': script_env['PYTHONPATH']}
  drive = []
  if viewer
    drive = executable('drive', 'viewer/drive.c', dependencies: viewer_dep, build_by_default: false)
    importer = shared_module('folded-importer', '../plugin/examples/folded-importer.c',
                             dependencies: host_dep, build_by_default: false)
    bench_env += {'WEFT_DRIVE': drive.full_path()}
    test('test_viewer', python, args: files('viewer/test_viewer.py'), suite: 'viewer',
         env: script_env + {'WEFT_DRIVE': drive.full_path(), 'WEFT_FOLDED_IMPORTER': importer.full_path()},
         protocol: 'tap', depends: [gir, plugin_module, drive, importer], timeout: 600)
    show = executable('show', '../plugin/examples/show.c', dependencies: weft_gtk_dep,
                      build_by_default: false)
    test('test_widgets', python, args: files('viewer/test_widgets.py'), suite: 'viewer',
         env: script_env + {'WEFT_SHOW': show.full_path()},
         protocol: 'tap', depends: [gtk_gir, plugin_module, show], timeout: 600)
  endif

  deliver = executable('deliver', 'bench/deliver.c', dependencies: weft_dep, build_by_default: false)
  benchmark('peers', python,
    args: [files('bench/bench.py'), meson.current_build_dir() / 'workloads'],
    env: bench_env + {'WEFT_DELIVER': deliver.full_path(), 'PYTHONDONTWRITEBYTECODE': '1'},
    depends: [gir, plugin_module, deliver, drive], timeout: 0, verbose: true,
  )
endif

subdir('fuzz')
subdir('hardening')
