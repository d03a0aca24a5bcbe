# The examples start compilers and perf, which must not inherit a sanitizer's runtime.
if get_option('b_sanitize') == 'none'
  foreach name : ['test_pages', 'test_recipes', 'test_reference']
    test(name, python, args: files(name + '.py'), suite: 'docs', protocol: 'tap',
         env: script_env, depends: [gir, plugin_module, man_page], timeout: 600)
  endforeach
endif
