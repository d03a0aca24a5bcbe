foreach name : ['test-failures', 'test-limits', 'test-mutations']
  program = executable(name, name + '.c', 'caps.c', dependencies: [public, specimens_dep],
                       export_dynamic: true, build_by_default: false)
  test(name, program, suite: 'hardening', protocol: 'tap', env: test_env,
       depends: [plugin_module, plugin_info], timeout: 600)
endforeach

with_tsan = get_option('b_sanitize') == 'thread'
annotations = static_library('glib-annotations', 'glib-annotations.c', dependencies: gio_dep,
                             build_by_default: false)
foreach name : ['test-races', 'test-workers']
  program = executable(name, name + '.c', link_whole: with_tsan ? annotations : [],
    c_args: with_tsan ? '-DWITH_THREAD_SANITIZER' : [],
    dependencies: [public, specimens_dep],
    export_dynamic: true,
    build_by_default: false,
  )
  test(name, program, suite: 'hardening', protocol: 'tap', env: test_env,
       args: with_tsan ? ['-m', 'slow'] : [], depends: [plugin_module, plugin_info], timeout: 300)
endforeach

if introspection
  test('test_debug_links', python, args: files('test_debug_links.py'), suite: 'hardening',
       protocol: 'tap', env: script_env, depends: [gir, plugin_module], timeout: 600)
endif
