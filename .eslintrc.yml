root: true
extends: eslint:recommended
env:
  es2020: true
parserOptions:
  sourceType: module
globals:
  ARGV: readonly
  TextDecoder: readonly
  logError: readonly
  print: readonly
rules:
  eqeqeq: error
  indent: [error, 4]
  max-len: [error, 100]
  prefer-const: error
  quotes: [error, single]
  semi: error
