subdir('module')
