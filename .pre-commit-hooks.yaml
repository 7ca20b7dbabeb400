- id: porter-check
  name: porter check
  description: Names the lines that break a gradient.
  entry: porter check .
  language: python
  types_or: [python, jupyter]
  # A fault often spans files, so the whole project is read.
  pass_filenames: false
