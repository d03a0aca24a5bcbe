i18n.gettext('weft', preset: 'glib', args: ['--keyword=_'])
