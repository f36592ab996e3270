lab:
  image: plain+e2fsprogs+dosfstools+parted+zfs-fuse
  copy: [tests/modules/cases/storage-parted/setup.sh]
  setup: |
    sh -e /lab/setup.sh
    cd /srv/disks
    mkfs.ext2 -q blank
    parted --script logical mkpart logical 10MiB 20MiB
tasks:
  - parted: {device: /srv/disks/new-gpt, state: present, number: 1, label: gpt, name: "é: \"a\"", flags: [boot], resize: true}
  - again
  # Each of these loses data with Ansible.
  - parted: {device: /srv/disks/shown, state: present, number: 1}
  - parted: {device: /srv/disks/blank, state: present, number: 1, label: gpt}
  - parted: {device: /srv/disks/logical, state: absent, number: 5}
  - parted: {device: /srv/disks/marked, state: present, number: 1, flags: [boot on rm 2]}
  - parted: {device: /srv/disks/marked, state: absent, number: 3}
  # It would get the number 3.
  - parted: {device: /srv/disks/marked, state: present, number: 4, part_start: 20MiB}
  - parted: {device: /srv/disks/logical, state: absent, number: 1}
  - parted: {device: /srv/disks/grown, state: present, number: 2, resize: true}
  - again
--- # Recorded from the lab host, and never edited.
files: {}
commands:
- task: 1
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin export …] /srv/disks/new-gpt unit KiB print'
  probe: true
  status: 1
  stdout: |
    BYT;
    /srv/disks/new-gpt:32768kiB:file:512:512:unknown::;
  stderr: |
    Error: /srv/disks/new-gpt: unrecognised disk label
- task: 1
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin export …] /srv/disks/new-gpt unit s print'
  probe: true
  status: 1
  stdout: |
    BYT;
    /srv/disks/new-gpt:65536s:file:512:512:unknown::;
  stderr: |
    Error: /srv/disks/new-gpt: unrecognised disk label
- task: 1
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin head -c…] /srv/disks/new-gpt'
  probe: true
  stdout: |2+

- task: 1
  command: '[PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin export …] --fix --align optimal /srv/disks/new-gpt -- unit KiB mklabel gpt mkpart primary 0% 100%'
  stderr: |
    sh: 1: udevadm: not found
    sh: 1: udevadm: not found
    Warning: The resulting partition is not properly aligned for best performance: 34s % 2048s != 0s
    sh: 1: udevadm: not found
    sh: 1: udevadm: not found
- task: 1
  after: 1
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin export …] /srv/disks/new-gpt unit s print'
  probe: true
  stdout: |
    BYT;
    /srv/disks/new-gpt:65536s:file:512:512:gpt::;
    1:34s:65502s:65469s::primary:;
- task: 1
  after: 1
  command: '[PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin export …] --fix --align optimal /srv/disks/new-gpt -- unit KiB name 1 ''''"''"''é: "a"''"''"'''' set 1 boot on set 1 esp on'
  stderr: |
    sh: 1: udevadm: not found
    sh: 1: udevadm: not found
    sh: 1: udevadm: not found
    sh: 1: udevadm: not found
    sh: 1: udevadm: not found
    sh: 1: udevadm: not found
- task: 1
  after: 2
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin export …] /srv/disks/new-gpt unit KiB print'
  probe: true
  stdout: |
    BYT;
    /srv/disks/new-gpt:32768kiB:file:512:512:gpt::;
    1:17.0kiB:32751kiB:32735kiB::é\: "a":boot, esp;
- task: 2
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin export …] /srv/disks/new-gpt unit s print'
  probe: true
  stdout: |
    BYT;
    /srv/disks/new-gpt:65536s:file:512:512:gpt::;
    1:34s:65502s:65469s::é\: "a":boot, esp;
- task: 3
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin export …] /srv/disks/shown unit KiB print'
  probe: true
  stdout: |
    BYT;
    /srv/disks/shown:32768kiB:file:512:512:gpt::;
    1:1024kiB:2048kiB:1024kiB::one:;
    2:2048kiB:30720kiB:28672kiB::two:lvm;
- task: 3
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin export …] /srv/disks/shown unit s print'
  probe: true
  stdout: |
    BYT;
    /srv/disks/shown:65536s:file:512:512:gpt::;
    1:2048s:4095s:2048s::one:;
    2:4096s:61439s:57344s::two:lvm;
- task: 4
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin export …] /srv/disks/blank unit KiB print'
  probe: true
  stdout: |
    BYT;
    /srv/disks/blank:32768kiB:file:512:512:loop::;
    1:0.00kiB:32768kiB:32768kiB:ext2::;
- task: 4
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin export …] /srv/disks/blank unit s print'
  probe: true
  stdout: |
    BYT;
    /srv/disks/blank:65536s:file:512:512:loop::;
    1:0s:65535s:65536s:ext2::;
- task: 4
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin head -c…] /srv/disks/blank'
  probe: true
  stdout: |
    /srv/disks/blank: UUID="ca9a4883-ca8f-421c-8fc5-1dd137b78247" BLOCK_SIZE="1024" TYPE="ext2"
- task: 5
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin export …] /srv/disks/logical unit KiB print'
  probe: true
  stdout: |
    BYT;
    /srv/disks/logical:32768kiB:file:512:512:msdos::;
    1:1024kiB:30720kiB:29696kiB:::lba;
    5:2048kiB:9216kiB:7168kiB:::;
    6:10240kiB:20480kiB:10240kiB:::;
- task: 5
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin export …] /srv/disks/logical unit s print'
  probe: true
  stdout: |
    BYT;
    /srv/disks/logical:65536s:file:512:512:msdos::;
    1:2048s:61439s:59392s:::lba;
    5:4096s:18431s:14336s:::;
    6:20480s:40959s:20480s:::;
- task: 7
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin export …] /srv/disks/marked unit KiB print'
  probe: true
  stdout: |
    BYT;
    /srv/disks/marked:32768kiB:file:512:512:msdos::;
    1:1024kiB:9216kiB:8192kiB:::lvm;
    2:9216kiB:12288kiB:3072kiB:::;
- task: 7
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin export …] /srv/disks/marked unit s print'
  probe: true
  stdout: |
    BYT;
    /srv/disks/marked:65536s:file:512:512:msdos::;
    1:2048s:18431s:16384s:::lvm;
    2:18432s:24575s:6144s:::;
- task: 9
  command: '[PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin export …] --fix --align optimal /srv/disks/logical -- rm 1'
  stderr: |
    sh: 1: udevadm: not found
    sh: 1: udevadm: not found
- task: 9
  after: 1
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin export …] /srv/disks/logical unit KiB print'
  probe: true
  stdout: |
    BYT;
    /srv/disks/logical:32768kiB:file:512:512:msdos::;
- task: 10
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin export …] /srv/disks/grown unit KiB print'
  probe: true
  stdout: |
    BYT;
    /srv/disks/grown:49152kiB:file:512:512:gpt::;
    1:1024kiB:9216kiB:8192kiB::one:;
    2:16384kiB:32751kiB:16368kiB::two:;
  stderr: "Warning: Not all of the space available to /srv/disks/grown appears to be used, you can fix the GPT to use all of the space (an extra 32768 blocks) or continue with the current setting? \n"
- task: 10
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin export …] /srv/disks/grown unit s print'
  probe: true
  stdout: |
    BYT;
    /srv/disks/grown:98304s:file:512:512:gpt::;
    1:2048s:18431s:16384s::one:;
    2:32768s:65502s:32735s::two:;
  stderr: "Warning: Not all of the space available to /srv/disks/grown appears to be used, you can fix the GPT to use all of the space (an extra 32768 blocks) or continue with the current setting? \n"
- task: 10
  command: '[PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin export …] --fix --align optimal /srv/disks/grown -- resizepart 2 100%'
  stdout: |
    Fixing, due to --fix
  stderr: "Warning: Not all of the space available to /srv/disks/grown appears to be used, you can fix the GPT to use all of the space (an extra 32768 blocks) or continue with the current setting? \nsh: 1: udevadm: not found\nsh: 1: udevadm: not found\n"
- task: 10
  after: 1
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin export …] /srv/disks/grown unit s print'
  probe: true
  stdout: |
    BYT;
    /srv/disks/grown:98304s:file:512:512:gpt::;
    1:2048s:18431s:16384s::one:;
    2:32768s:98270s:65503s::two:;
- task: 10
  after: 1
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin export …] /srv/disks/grown unit KiB print'
  probe: true
  stdout: |
    BYT;
    /srv/disks/grown:49152kiB:file:512:512:gpt::;
    1:1024kiB:9216kiB:8192kiB::one:;
    2:16384kiB:49135kiB:32752kiB::two:;
