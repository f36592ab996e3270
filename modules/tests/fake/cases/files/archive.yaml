lab:
  setup: mkdir /srv/site; echo one >/srv/site/one; echo two >/srv/site/two
tasks:
  - archive: {path: /srv/site, dest: /srv/site.tgz}
  - again
  - archive: {path: /srv/site/one, remove: true}
  - archive: {path: [/srv/site/two, /srv/site.tgz]}
--- # Recorded from the lab host, and never edited.
files:
  /etc/group: |
    root:x:0:
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
  /srv/site/one: |
    one
  /srv/site/two: |
    two
commands:
- task: 1
  command: '[C] [archive=$1 folder=$2 wants_differences=$3 stat_for…] /srv/site.tgz /srv/. true '''' 0 '''' '''''
  probe: true
  status: 1
- task: 1
  command: '[C] [[ -f "$2" ] && [ -f "$3" ] && "$1" -d <"$2" | cmp …] gzip /srv/site.tgz /srv/site'
  probe: true
  status: 1
- task: 1
  command: mkdir -m 700 -- /srv/.converge-188c712e0d7ba8bff32a71425c40d295
- task: 1
  after: 1
  command: '[output=$1 root=$2 kind=$3 compressor=$4 umask 077 …] /srv/.converge-188c712e0d7ba8bff32a71425c40d295/content /srv/. tar gzip'
  input: |
    site/one
    site/two
  leaves:
    /srv/.converge-188c712e0d7ba8bff32a71425c40d295:
      kind: Directory
      mode: '700'
    /srv/.converge-188c712e0d7ba8bff32a71425c40d295/content:
      mode: '600'
      content:
        base64: H4sIAAAAAAAAA+3TMQrDMAyFYc09hW8Qy7HT82TI0CWG2CHXr1rokqGFghMC/7dokEAC8cqjTl2eJ2nImyHGdzX7aqJo6nXow119Eq8agorzLY/6WEsdF+dkybl+m/vVvyh7/e3sG3Ce8sp/3XLLHf/kP5H/Q9jryT8AAAAAAAAAAAAAAMCFPQF04JjqACgAAA==
- task: 1
  after: 3
  command: rm -rf -- /srv/.converge-188c712e0d7ba8bff32a71425c40d295
  leaves:
    /srv/.converge-188c712e0d7ba8bff32a71425c40d295: null
    /srv/.converge-188c712e0d7ba8bff32a71425c40d295/content: null
- task: 2
  command: '[C] [archive=$1 folder=$2 wants_differences=$3 stat_for…] /srv/site.tgz /srv/. true '''' 0 '''' '''''
  probe: true
  stdout: "gz\0site/one\nsite/two\0\0"
- task: 3
  command: '[C] [archive=$1 folder=$2 wants_differences=$3 stat_for…] /srv/site/one.gz /srv/site/. true '''' 0 '''' '''''
  probe: true
  status: 1
- task: 3
  command: '[C] [[ -f "$2" ] && [ -f "$3" ] && "$1" -d <"$2" | cmp …] gzip /srv/site/one.gz /srv/site/one'
  probe: true
  status: 1
- task: 3
  command: mkdir -m 700 -- /srv/site/.converge-bfc3969f44850a58f4f58147248beee5
- task: 3
  after: 1
  command: '[output=$1 root=$2 kind=$3 compressor=$4 umask 077 …] /srv/site/.converge-bfc3969f44850a58f4f58147248beee5/content /srv/site/. file gzip'
  input: |
    one
  leaves:
    /srv/site/.converge-bfc3969f44850a58f4f58147248beee5:
      kind: Directory
      mode: '700'
    /srv/site/.converge-bfc3969f44850a58f4f58147248beee5/content:
      mode: '600'
      content:
        base64: H4sIAEWuOWsAA8vPS+UCAJ+oF/gEAAAA
- task: 3
  after: 3
  command: rm -rf -- /srv/site/.converge-bfc3969f44850a58f4f58147248beee5
  leaves:
    /srv/site/.converge-bfc3969f44850a58f4f58147248beee5: null
    /srv/site/.converge-bfc3969f44850a58f4f58147248beee5/content: null
- task: 4
  command: '[C] [archive=$1 folder=$2 wants_differences=$3 stat_for…] /srv/site/two.gz /srv/. true '''' 0 '''' '''''
  probe: true
  status: 1
- task: 4
  command: '[C] [[ -f "$2" ] && [ -f "$3" ] && "$1" -d <"$2" | cmp …] gzip /srv/site/two.gz /srv/site/two'
  probe: true
  status: 1
