i18n.gettext('weft', preset: 'glib', data_dirs: '.')
test('translations', find_program('check'), suite: 'docs')
