lab: {}
project:
  greet.sh: "#!/bin/sh\necho \"hello $1\" | tee /srv/greeted\n"
  fail.sh: "#!/bin/sh\nexit 3\n"
tasks:
  - script: {cmd: greet.sh you, creates: /srv/greeted}
  - again
  - script: {cmd: fail.sh}
--- # Recorded from the lab host, and never edited.
files:
  /etc/group: |
    root:x:0:
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
  /srv:
    kind: Directory
commands:
- task: 1
  command: '[_cv_folder=$(_cv_scratch -x) || exit trap ''rm -rf …] greet.sh '''' you'
  input: |
    #!/bin/sh
    echo "hello $1" | tee /srv/greeted
  stdout: |
    hello you
  leaves:
    /srv/greeted: |
      hello you
- task: 3
  command: '[_cv_folder=$(_cv_scratch -x) || exit trap ''rm -rf …] fail.sh '''' '''''
  input: |
    #!/bin/sh
    exit 3
  status: 3
