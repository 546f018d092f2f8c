- id: htmleval-all
  name: htmleval --all
  description: Prove the suite; fixtures are rejected and references are accepted.
  entry: htmleval --all
  language: python
  pass_filenames: false
  always_run: true
- id: htmleval
  name: htmleval
  description: Grade the changed pages against the eval named in args.
  entry: htmleval grade
  language: python
  types: [html]
