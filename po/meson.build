i18n.gettext('weft', preset: 'glib', data_dirs: '.')
