hottest = executable('hottest', '../../introspection/examples/hottest.c', dependencies: weft_dep,
                     build_by_default: false)
test('test_examples', python, args: files('test_examples.py'), suite: 'introspection',
     protocol: 'tap', env: script_env + {'WEFT_HOTTEST': hottest.full_path()},
     depends: [gir, plugin_module, hottest], timeout: 300)
