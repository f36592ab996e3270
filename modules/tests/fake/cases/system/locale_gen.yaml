lab:
  image: plain+acl+attr+bindfs+cron+e2fsprogs+locales+rsync
  setup: |
    printf '# en_GB ISO-8859-1\n' >/etc/locale.gen
    printf 'en_GB ISO-8859-1\nen_IE ISO-8859-1\n' >/usr/share/i18n/SUPPORTED
tasks:
  - locale_gen: {name: en_GB}
  - again
  - locale_gen: {name: xx_XX}
  - locale_gen: {name: en_GB, state: absent}
--- # Recorded from the lab host, and never edited.
files:
  /etc/group: |
    root:x:0:
  /etc/locale.gen: |
    # en_GB ISO-8859-1
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
commands:
- task: 1
  command: '[C] [locale -a; printf ''\0'' localedef --list-archive; p…]'
  probe: true
  status: 1
  stdout: "C\nC.utf8\nPOSIX\n\0\0en_GB ISO-8859-1\nen_IE ISO-8859-1\n"
  stderr: |
    cat: /usr/local/share/i18n/SUPPORTED: No such file or directory
- task: 1
  after: 1
  command: '[PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] locale-gen'
  stdout: |
    Generating locales (this might take a while)...
      en_GB.ISO-8859-1... done
    Generation complete.
- task: 1
  after: 2
  command: '[C] [locale -a; printf ''\0'' localedef --list-archive; p…]'
  probe: true
  status: 1
  stdout: "C\nC.utf8\nPOSIX\nen_GB\nen_GB.iso88591\n\0en_GB\nen_GB.iso88591\n\0en_GB ISO-8859-1\nen_IE ISO-8859-1\n"
  stderr: |
    cat: /usr/local/share/i18n/SUPPORTED: No such file or directory
- task: 4
  after: 1
  command: '[PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] locale-gen'
  stdout: |
    Generating locales (this might take a while)...
    Generation complete.
- task: 4
  after: 2
  command: '[C] [locale -a; printf ''\0'' localedef --list-archive; p…]'
  probe: true
  status: 1
  stdout: "C\nC.utf8\nPOSIX\n\0\0en_GB ISO-8859-1\nen_IE ISO-8859-1\n"
  stderr: |
    cat: /usr/local/share/i18n/SUPPORTED: No such file or directory
