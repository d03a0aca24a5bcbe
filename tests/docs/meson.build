# The examples start compilers and perf, which must not inherit a sanitizer's runtime.
if get_option('b_sanitize') == 'none'
  test('test_pages', python, args: files('test_pages.py'), suite: 'docs', protocol: 'tap',
       env: script_env, depends: [gir, plugin_module], timeout: 600)
endif
