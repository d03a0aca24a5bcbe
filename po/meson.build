i18n.gettext('weft', preset: 'glib')
