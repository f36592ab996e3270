lab:
  setup: |
    mkdir /tmp/site /srv/www
    echo one >/tmp/site/one
    tar -C /tmp -czf /srv/site.tgz site
    echo nonsense >/srv/broken.tgz
tasks:
  - unarchive: {src: /srv/site.tgz, dest: /srv/www, remote_src: true, owner: daemon, list_files: true}
  - again
  - unarchive: {src: /srv/site.tgz, dest: /srv/missing, remote_src: true}
  - unarchive: {src: /srv/broken.tgz, dest: /srv/www, remote_src: true}
--- # Recorded from the lab host, and never edited.
files:
  /etc/group: |
    root:x:0:
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
    daemon:x:1:1:daemon:/usr/sbin:/usr/sbin/nologin
  /srv/broken.tgz: |
    nonsense
  /srv/site.tgz:
    base64: H4sIAAAAAAAAA+3RMQrDMAyFYc89hW9QS7GS83TI0CWG2Ll/HEOXDCkUTCn9v0UGCfzg5WeZ766vUE1mbVbn2d5ig4yDTiL1ToJpdN4652q2XB6r925NqVzdvdv/qHz0n5a55x9HwWOMF/3HU/+iqs6HnqFe/rz/Wv3t2xkAAAAAAAAAAAAAAAAAfGYHCum0qQAoAAA=
  /srv/www:
    kind: Directory
commands:
- task: 1
  command: "[C] [archive=$1 folder=$2 wants_differences=$3 stat_for…] /srv/site.tgz /srv/www true '%f\t%u\t%g\t%U\t%G\t%s\t%h\t%i\t%d\t%b\t%o\t%t\t%T\t%X\t%x\t%Y\t%y\t%Z\t%z\t%n//' 0 -- ''"
  probe: true
  stdout: "gz\0site/\nsite/one\0tar: site: Warning: Cannot stat: No such file or directory\ntar: site/one: Warning: Cannot stat: No such file or directory\n\0"
- task: 1
  command: cd /srv/www; LC_ALL=C.UTF-8 tar -x -f /srv/site.tgz -z --
  leaves:
    /srv/www/site/one: |
      one
- task: 1
  after: 1
  command: "[C] [archive=$1 folder=$2 wants_differences=$3 stat_for…] /srv/site.tgz /srv/www false '%f\t%u\t%g\t%U\t%G\t%s\t%h\t%i\t%d\t%b\t%o\t%t\t%T\t%X\t%x\t%Y\t%y\t%Z\t%z\t%n//' 0 -- ''"
  probe: true
  stdout: "gz\0site/\nsite/one\0\041ed\t0\t0\troot\troot\t4096\t2\t1212475\t96\t8\t4096\t0\t0\t1798942287\t2027-01-03 02:11:27.980068242 +0000\t1798942285\t2027-01-03 02:11:25.000000000 +0000\t1798942287\t2027-01-03 02:11:27.984630513 +0000\t./site//\n41ed\t0\t0\troot\troot\t4096\t2\t1212475\t96\t8\t4096\t0\t0\t1798942287\t2027-01-03 02:11:27.980068242 +0000\t1798942285\t2027-01-03 02:11:25.000000000 +0000\t1798942287\t2027-01-03 02:11:27.984630513 +0000\t./site//\n41ed\t0\t0\troot\troot\t4096\t2\t1212475\t96\t8\t4096\t0\t0\t1798942287\t2027-01-03 02:11:27.980068242 +0000\t1798942285\t2027-01-03 02:11:25.000000000 +0000\t1798942287\t2027-01-03 02:11:27.984630513 +0000\t./site//\n81a4\t0\t0\troot\troot\t4\t1\t1212491\t96\t8\t4096\t0\t0\t1798942287\t2027-01-03 02:11:27.984249034 +0000\t1798942285\t2027-01-03 02:11:25.000000000 +0000\t1798942287\t2027-01-03 02:11:27.984494590 +0000\t./site/one//\n"
- task: 2
  command: "[C] [archive=$1 folder=$2 wants_differences=$3 stat_for…] /srv/site.tgz /srv/www true '%f\t%u\t%g\t%U\t%G\t%s\t%h\t%i\t%d\t%b\t%o\t%t\t%T\t%X\t%x\t%Y\t%y\t%Z\t%z\t%n//' 0 -- ''"
  probe: true
  stdout: "gz\0site/\nsite/one\0site/one: Uid differs\n\041ed\t1\t0\tdaemon\troot\t4096\t2\t1212475\t96\t8\t4096\t0\t0\t1798942287\t2027-01-03 02:11:27.980068242 +0000\t1798942285\t2027-01-03 02:11:25.000000000 +0000\t1798942288\t2027-01-03 02:11:28.416984605 +0000\t./site//\n41ed\t1\t0\tdaemon\troot\t4096\t2\t1212475\t96\t8\t4096\t0\t0\t1798942287\t2027-01-03 02:11:27.980068242 +0000\t1798942285\t2027-01-03 02:11:25.000000000 +0000\t1798942288\t2027-01-03 02:11:28.416984605 +0000\t./site//\n41ed\t1\t0\tdaemon\troot\t4096\t2\t1212475\t96\t8\t4096\t0\t0\t1798942287\t2027-01-03 02:11:27.980068242 +0000\t1798942285\t2027-01-03 02:11:25.000000000 +0000\t1798942288\t2027-01-03 02:11:28.416984605 +0000\t./site//\n81a4\t1\t0\tdaemon\troot\t4\t1\t1212491\t96\t8\t4096\t0\t0\t1798942287\t2027-01-03 02:11:27.984249034 +0000\t1798942285\t2027-01-03 02:11:25.000000000 +0000\t1798942288\t2027-01-03 02:11:28.428984605 +0000\t./site/one//\n"
- task: 3
  command: '[C] [archive=$1 folder=$2 wants_differences=$3 stat_for…] /srv/site.tgz /srv/missing true '''' 0 -- '''''
  probe: true
  status: 2
  stderr: |
    /bin/sh: 48: cd: can't cd to /srv/missing
- task: 4
  command: '[C] [archive=$1 folder=$2 wants_differences=$3 stat_for…] /srv/broken.tgz /srv/www true '''' 0 -- '''''
  probe: true
  status: 2
  stderr: |
    tar: This does not look like a tar archive

    gzip: stdin: not in gzip format
    tar: Child returned status 1
    tar: Error is not recoverable: exiting now
