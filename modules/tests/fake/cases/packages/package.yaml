lab:
  copy: [modules/tests/fake/cases/packages/few-packages.sh, tests/modules/cases/packages-apt-names/setup.sh]
  setup: sh -e /lab/few-packages.sh
tasks:
  - package: {name: t-lib, state: present}
  - again
  - package: {name: t-lib, state: absent, use: apt}
  - package: {name: t-lib, state: present, use: nonsense}
--- # Recorded from the lab host, and never edited.
files:
  /etc/debian_version: |
    12.15
  /etc/group: |
    root:x:0:
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
  /usr/bin/apt-get:
    mode: '755'
  /var/lib/apt/extended_states: ''
  /var/lib/apt/lists:
    kind: Directory
  /var/lib/apt/periodic:
    kind: Directory
  /var/lib/dpkg/status: |+
    Package: dpkg
    Status: install ok installed
    Maintainer: Lab
    Architecture: amd64
    Version: 1.21.23
    Description: dpkg

commands:
- task: 1
  command: '[C] apt-cache policy -- t-lib'
  probe: true
  stdout: |
    t-lib:
      Installed: (none)
      Candidate: 1.0
      Version table:
         1.0 500
            500 copy:/srv/repo ./ Packages
- task: 1
  command: '[C] [inode=$(stat -c %i /var/lib/dpkg/lock-frontend) &&…]'
  probe: true
  status: 1
- task: 1
  command: '[C] apt-get -y --simulate -oDpkg::Options::=--force-confdef -oDpkg::Options::=--force-confold install -- t-lib=1.0'
  probe: true
  stdout: |
    Reading package lists...
    Building dependency tree...
    Reading state information...
    The following package was automatically installed and is no longer required:
      t-kept
    Use 'apt autoremove' to remove it.
    The following NEW packages will be installed:
      t-lib
    0 upgraded, 1 newly installed, 0 to remove and 5 not upgraded.
    Inst t-lib (1.0 localhost [all])
    Conf t-lib (1.0 localhost [all])
- task: 1
  command: DEBIAN_FRONTEND=noninteractive DEBIAN_PRIORITY=critical LC_ALL=C.UTF-8 LANGUAGE=C apt-get -y -oDpkg::Options::=--force-confdef -oDpkg::Options::=--force-confold install -- t-lib=1.0
  stdout: "Reading package lists...\nBuilding dependency tree...\nReading state information...\nThe following package was automatically installed and is no longer required:\n  t-kept\nUse 'apt autoremove' to remove it.\nThe following NEW packages will be installed:\n  t-lib\n0 upgraded, 1 newly installed, 0 to remove and 5 not upgraded.\nNeed to get 20.7 kB of archives.\nAfter this operation, 0 B of additional disk space will be used.\nGet:1 copy:/srv/repo ./ t-lib 1.0 [20.7 kB]\nFetched 20.7 kB in 0s (391 kB/s)\nSelecting previously unselected package t-lib.\r\n(Reading database ... \r(Reading database ... 35%\r(Reading database ... 50%\r(Reading database ... 85%\r(Reading database ... 100%\r(Reading database ... 339 files and directories currently installed.)\r\nPreparing to unpack .../apt/archives/t-lib_1.0_all.deb ...\r\nUnpacking t-lib (1.0) ...\r\nSetting up t-lib (1.0) ...\r\n"
  stderr: |
    debconf: delaying package configuration, since apt-utils is not installed
  leaves:
    /etc:
      kind: Directory
    /var/lib/apt/extended_states: ''
    /var/lib/dpkg/status: |+
      Package: dpkg
      Status: install ok installed
      Maintainer: Lab
      Architecture: amd64
      Version: 1.21.23
      Description: dpkg

      Package: t-lib
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-lib.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

- task: 3
  command: '[C] apt-get -y --simulate -oDpkg::Options::=--force-confdef -oDpkg::Options::=--force-confold remove -q -- t-lib'
  probe: true
  stdout: |
    Reading package lists...
    Building dependency tree...
    Reading state information...
    The following package was automatically installed and is no longer required:
      t-kept
    Use 'apt autoremove' to remove it.
    The following packages will be REMOVED:
      t-lib
    0 upgraded, 0 newly installed, 1 to remove and 5 not upgraded.
    Remv t-lib [1.0]
- task: 3
  command: DEBIAN_FRONTEND=noninteractive DEBIAN_PRIORITY=critical LC_ALL=C.UTF-8 LANGUAGE=C apt-get -y -oDpkg::Options::=--force-confdef -oDpkg::Options::=--force-confold remove -q -- t-lib
  stdout: "Reading package lists...\nBuilding dependency tree...\nReading state information...\nThe following package was automatically installed and is no longer required:\n  t-kept\nUse 'apt autoremove' to remove it.\nThe following packages will be REMOVED:\n  t-lib\n0 upgraded, 0 newly installed, 1 to remove and 5 not upgraded.\nAfter this operation, 0 B of additional disk space will be used.\n(Reading database ... \r(Reading database ... 35%\r(Reading database ... 50%\r(Reading database ... 85%\r(Reading database ... 100%\r(Reading database ... 339 files and directories currently installed.)\r\nRemoving t-lib (1.0) ...\r\n"
  leaves:
    /var/lib/apt/extended_states: ''
    /var/lib/dpkg/status: |+
      Package: dpkg
      Status: install ok installed
      Maintainer: Lab
      Architecture: amd64
      Version: 1.21.23
      Description: dpkg

      Package: t-lib
      Status: deinstall ok config-files
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Config-Version: 1.0
      Conffiles:
       /etc/t-lib.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

