lab:
  setup: mkdir /srv/parts; echo two >/srv/parts/20; printf one >/srv/parts/10
tasks:
  - assemble: {src: /srv/parts, dest: /srv/whole, delimiter: "--", mode: "640"}
  - again
  - assemble: {src: /srv/missing, dest: /srv/whole}
--- # Recorded from the lab host, and never edited.
files:
  /etc/group: |
    root:x:0:
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
  /srv/parts:
    kind: Directory
commands:
- task: 1
  command: "[C] [CDPATH= cd -P -- \"$1\" || exit format=$2 set -- for…] /srv/parts '%f\t%u\t%g\t%U\t%G\t%s\t%h\t%i\t%d\t%b\t%o\t%t\t%T\t%X\t%x\t%Y\t%y\t%Z\t%z\t%n//'"
  probe: true
  stdout: "81a4\t0\t0\troot\troot\t3\t1\t1217210\t125\t8\t4096\t0\t0\t1798942284\t2027-01-03 02:11:24.675622713 +0000\t1798942284\t2027-01-03 02:11:24.675622713 +0000\t1798942284\t2027-01-03 02:11:24.675622713 +0000\t./10//\n81a4\t0\t0\troot\troot\t4\t1\t1217209\t125\t8\t4096\t0\t0\t1798942284\t2027-01-03 02:11:24.669958749 +0000\t1798942284\t2027-01-03 02:11:24.675622713 +0000\t1798942284\t2027-01-03 02:11:24.675622713 +0000\t./20//\n\0onetwo\n"
- task: 3
  command: "[C] [CDPATH= cd -P -- \"$1\" || exit format=$2 set -- for…] /srv/missing '%f\t%u\t%g\t%U\t%G\t%s\t%h\t%i\t%d\t%b\t%o\t%t\t%T\t%X\t%x\t%Y\t%y\t%Z\t%z\t%n//'"
  probe: true
  status: 2
  stderr: |
    /bin/sh: 35: cd: can't cd to /srv/missing
