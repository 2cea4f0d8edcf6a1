- id: morphaudit-check
  name: morphaudit check
  description: Check UniMorph files for format and schema faults.
  entry: morphaudit check
  language: python
  # Files named after a language code, such as ron, ron.args, fin.1 or lud-central, and TSV files.
  files: '(^|/)[a-z]{3}([-_][\w-]+)?(\.(args|sm|\d+|csv|xlsx))?(\.(gz|xz|bz2|zst|zip))?$|\.tsv$'
  exclude: '[._-](derivations?|segmentations?|gloss(es)?)\b'
  require_serial: true
