lab:
  copy: [modules/tests/fake/cases/packages/few-packages.sh, tests/modules/cases/packages-apt-names/setup.sh]
  setup: sh -e /lab/few-packages.sh
tasks:
  - apt: {name: t-app, install_recommends: false}
  - again
  - apt: {name: t-pinned=1.5, update_cache: true, policy_rc_d: 101}
  - apt: {name: t-latest, state: latest}
  - apt: {name: t-older=1.0}
  - apt: {name: t-missing}
  - apt: {deb: /srv/repo/t-quiet_1.0.deb}
  - apt: {name: t-app, state: absent, purge: true, autoremove: true}
  - apt: {upgrade: dist}
  - again
--- # Recorded from the lab host, and never edited.
files:
  /etc/group: |
    root:x:0:
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
  /var/lib/apt/extended_states: |+
    Package: t-kept
    Architecture: amd64
    Auto-Installed: 1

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

    Package: t-gone
    Status: install ok installed
    Maintainer: Lab
    Architecture: all
    Version: 1.0
    Conffiles:
     /etc/t-gone.conf 2542b79651fab56d0ebfff75a0fdf7be
    Description: A test package

    Package: t-half
    Status: install ok installed
    Maintainer: Lab
    Architecture: all
    Version: 1.0
    Conffiles:
     /etc/t-half.conf 2542b79651fab56d0ebfff75a0fdf7be
    Description: A test package

    Package: t-held
    Status: hold ok installed
    Maintainer: Lab
    Architecture: all
    Version: 1.0
    Conffiles:
     /etc/t-held.conf 2542b79651fab56d0ebfff75a0fdf7be
    Description: A test package

    Package: t-kept
    Status: install ok installed
    Maintainer: Lab
    Architecture: all
    Version: 1.0
    Conffiles:
     /etc/t-kept.conf 2542b79651fab56d0ebfff75a0fdf7be
    Description: A test package

    Package: t-latest
    Status: install ok installed
    Maintainer: Lab
    Architecture: all
    Version: 1.0
    Conffiles:
     /etc/t-latest.conf 2542b79651fab56d0ebfff75a0fdf7be
    Description: A test package

    Package: t-least
    Status: install ok installed
    Maintainer: Lab
    Architecture: all
    Version: 1.0
    Conffiles:
     /etc/t-least.conf 2542b79651fab56d0ebfff75a0fdf7be
    Description: A test package

    Package: t-left
    Status: deinstall ok config-files
    Maintainer: Lab
    Architecture: all
    Version: 1.0
    Config-Version: 1.0
    Conffiles:
     /etc/t-left.conf 2542b79651fab56d0ebfff75a0fdf7be
    Description: A test package

    Package: t-older
    Status: install ok installed
    Maintainer: Lab
    Architecture: all
    Version: 2.0
    Conffiles:
     /etc/t-older.conf 3cf918272ffa5de195752d73f3da3e5e
    Description: A test package

    Package: t-open
    Status: install ok installed
    Maintainer: Lab
    Architecture: all
    Version: 1.0
    Conffiles:
     /etc/t-open.conf 2542b79651fab56d0ebfff75a0fdf7be
    Description: A test package

    Package: t-purged
    Status: install ok installed
    Maintainer: Lab
    Architecture: all
    Version: 1.0
    Conffiles:
     /etc/t-purged.conf 2542b79651fab56d0ebfff75a0fdf7be
    Description: A test package

    Package: t-two
    Status: install ok installed
    Maintainer: Lab
    Architecture: all
    Version: 1.0
    Conffiles:
     /etc/t-two.conf 2542b79651fab56d0ebfff75a0fdf7be
    Description: A test package

commands:
- task: 1
  command: '[C] apt-cache policy -- t-app'
  probe: true
  stdout: |
    t-app:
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
  command: '[C] apt-get -y --simulate -oDpkg::Options::=--force-confdef -oDpkg::Options::=--force-confold install -oAPT::Install-Recommends=no -- t-app=1.0'
  probe: true
  stdout: |
    Reading package lists...
    Building dependency tree...
    Reading state information...
    The following package was automatically installed and is no longer required:
      t-kept
    Use 'apt autoremove' to remove it.
    The following additional packages will be installed:
      t-lib
    Recommended packages:
      t-extra
    The following NEW packages will be installed:
      t-app t-lib
    0 upgraded, 2 newly installed, 0 to remove and 5 not upgraded.
    Inst t-lib (1.0 localhost [all])
    Inst t-app (1.0 localhost [all])
    Conf t-lib (1.0 localhost [all])
    Conf t-app (1.0 localhost [all])
- task: 1
  command: DEBIAN_FRONTEND=noninteractive DEBIAN_PRIORITY=critical LC_ALL=C.UTF-8 LANGUAGE=C apt-get -y -oDpkg::Options::=--force-confdef -oDpkg::Options::=--force-confold install -oAPT::Install-Recommends=no -- t-app=1.0
  stdout: "Reading package lists...\nBuilding dependency tree...\nReading state information...\nThe following package was automatically installed and is no longer required:\n  t-kept\nUse 'apt autoremove' to remove it.\nThe following additional packages will be installed:\n  t-lib\nRecommended packages:\n  t-extra\nThe following NEW packages will be installed:\n  t-app t-lib\n0 upgraded, 2 newly installed, 0 to remove and 5 not upgraded.\nNeed to get 41.3 kB of archives.\nAfter this operation, 0 B of additional disk space will be used.\nGet:1 copy:/srv/repo ./ t-lib 1.0 [20.7 kB]\nGet:2 copy:/srv/repo ./ t-app 1.0 [20.7 kB]\nFetched 41.3 kB in 0s (351 kB/s)\nSelecting previously unselected package t-lib.\r\n(Reading database ... \r(Reading database ... 35%\r(Reading database ... 50%\r(Reading database ... 85%\r(Reading database ... 100%\r(Reading database ... 339 files and directories currently installed.)\r\nPreparing to unpack .../apt/archives/t-lib_1.0_all.deb ...\r\nUnpacking t-lib (1.0) ...\r\nSelecting previously unselected package t-app.\r\nPreparing to unpack .../apt/archives/t-app_1.0_all.deb ...\r\nUnpacking t-app (1.0) ...\r\nSetting up t-lib (1.0) ...\r\nSetting up t-app (1.0) ...\r\n"
  stderr: |
    debconf: delaying package configuration, since apt-utils is not installed
  leaves:
    /etc:
      kind: Directory
    /var/lib/apt/extended_states: |+
      Package: t-kept
      Architecture: amd64
      Auto-Installed: 1

      Package: t-lib
      Architecture: amd64
      Auto-Installed: 1

    /var/lib/dpkg/status: |+
      Package: dpkg
      Status: install ok installed
      Maintainer: Lab
      Architecture: amd64
      Version: 1.21.23
      Description: dpkg

      Package: t-app
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Depends: t-lib
      Recommends: t-extra
      Conffiles:
       /etc/t-app.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-gone
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-gone.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-half
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-half.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-held
      Status: hold ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-held.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-kept
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-kept.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-latest
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-latest.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-least
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-least.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-left
      Status: deinstall ok config-files
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Config-Version: 1.0
      Conffiles:
       /etc/t-left.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-lib
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-lib.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-older
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 2.0
      Conffiles:
       /etc/t-older.conf 3cf918272ffa5de195752d73f3da3e5e
      Description: A test package

      Package: t-open
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-open.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-purged
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-purged.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-two
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-two.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

- task: 3
  command: '[C] apt-cache policy -- t-pinned'
  probe: true
  stdout: |
    t-pinned:
      Installed: (none)
      Candidate: 2.0
      Version table:
         2.0 500
            500 copy:/srv/repo ./ Packages
         1.5 500
            500 copy:/srv/repo ./ Packages
         1.0 500
            500 copy:/srv/repo ./ Packages
- task: 3
  command: '[C] apt-get -y --simulate -oDpkg::Options::=--force-confdef -oDpkg::Options::=--force-confold install -- t-pinned=1.5'
  probe: true
  stdout: |
    Reading package lists...
    Building dependency tree...
    Reading state information...
    The following package was automatically installed and is no longer required:
      t-kept
    Use 'apt autoremove' to remove it.
    The following NEW packages will be installed:
      t-pinned
    0 upgraded, 1 newly installed, 0 to remove and 5 not upgraded.
    Inst t-pinned (1.5 localhost [all])
    Conf t-pinned (1.5 localhost [all])
- task: 3
  command: '[C] apt-get update -q'
  stdout: |
    Ign:1 copy:/srv/repo ./ InRelease
    Ign:2 copy:/srv/repo ./ Release
    Ign:3 copy:/srv/repo ./ Sources
    Ign:4 copy:/srv/repo ./ Packages
    Ign:3 copy:/srv/repo ./ Sources
    Ign:4 copy:/srv/repo ./ Packages
    Ign:3 copy:/srv/repo ./ Sources
    Ign:4 copy:/srv/repo ./ Packages
    Ign:3 copy:/srv/repo ./ Sources
    Ign:4 copy:/srv/repo ./ Packages
    Ign:3 copy:/srv/repo ./ Sources
    Ign:4 copy:/srv/repo ./ Packages
    Ign:3 copy:/srv/repo ./ Sources
    Ign:4 copy:/srv/repo ./ Packages
    Get:3 copy:/srv/repo ./ Sources [96 B]
    Get:4 copy:/srv/repo ./ Packages [7498 B]
    Fetched 7594 B in 0s (79.3 kB/s)
    Reading package lists...
  leaves:
    /var/lib/apt/lists:
      kind: Directory
- task: 3
  after: 1
  command: DEBIAN_FRONTEND=noninteractive DEBIAN_PRIORITY=critical LC_ALL=C.UTF-8 LANGUAGE=C [policy=/usr/sbin/policy-rc.d kept=/usr/sbin/policy…] 101 apt-get -y -oDpkg::Options::=--force-confdef -oDpkg::Options::=--force-confold install -- t-pinned=1.5
  stdout: "Reading package lists...\nBuilding dependency tree...\nReading state information...\nThe following package was automatically installed and is no longer required:\n  t-kept\nUse 'apt autoremove' to remove it.\nThe following NEW packages will be installed:\n  t-pinned\n0 upgraded, 1 newly installed, 0 to remove and 5 not upgraded.\nNeed to get 20.7 kB of archives.\nAfter this operation, 0 B of additional disk space will be used.\nGet:1 copy:/srv/repo ./ t-pinned 1.5 [20.7 kB]\nFetched 20.7 kB in 0s (314 kB/s)\nSelecting previously unselected package t-pinned.\r\n(Reading database ... \r(Reading database ... 5%\r(Reading database ... 35%\r(Reading database ... 70%\r(Reading database ... 100%\r(Reading database ... 341 files and directories currently installed.)\r\nPreparing to unpack .../archives/t-pinned_1.5_all.deb ...\r\nUnpacking t-pinned (1.5) ...\r\nSetting up t-pinned (1.5) ...\r\n"
  stderr: |
    debconf: delaying package configuration, since apt-utils is not installed
  leaves:
    /etc:
      kind: Directory
    /var/lib/apt/extended_states: |+
      Package: t-kept
      Architecture: amd64
      Auto-Installed: 1

      Package: t-lib
      Architecture: amd64
      Auto-Installed: 1

    /var/lib/dpkg/status: |+
      Package: dpkg
      Status: install ok installed
      Maintainer: Lab
      Architecture: amd64
      Version: 1.21.23
      Description: dpkg

      Package: t-app
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Depends: t-lib
      Recommends: t-extra
      Conffiles:
       /etc/t-app.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-gone
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-gone.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-half
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-half.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-held
      Status: hold ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-held.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-kept
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-kept.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-latest
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-latest.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-least
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-least.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-left
      Status: deinstall ok config-files
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Config-Version: 1.0
      Conffiles:
       /etc/t-left.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-lib
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-lib.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-older
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 2.0
      Conffiles:
       /etc/t-older.conf 3cf918272ffa5de195752d73f3da3e5e
      Description: A test package

      Package: t-open
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-open.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-pinned
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.5
      Conffiles:
       /etc/t-pinned.conf 1d4d4e6130c517bacccc8b8dd87baf4b
      Description: A test package

      Package: t-purged
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-purged.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-two
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-two.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

- task: 4
  command: '[C] apt-cache policy -- t-latest'
  probe: true
  stdout: |
    t-latest:
      Installed: 1.0
      Candidate: 2.0
      Version table:
         2.0 500
            500 copy:/srv/repo ./ Packages
         1.5 500
            500 copy:/srv/repo ./ Packages
     *** 1.0 500
            500 copy:/srv/repo ./ Packages
            100 /var/lib/dpkg/status
- task: 4
  command: '[C] apt-get -y --simulate -oDpkg::Options::=--force-confdef -oDpkg::Options::=--force-confold install -- t-latest=2.0'
  probe: true
  stdout: |
    Reading package lists...
    Building dependency tree...
    Reading state information...
    The following package was automatically installed and is no longer required:
      t-kept
    Use 'apt autoremove' to remove it.
    The following packages will be upgraded:
      t-latest
    1 upgraded, 0 newly installed, 0 to remove and 5 not upgraded.
    Inst t-latest [1.0] (2.0 localhost [all])
    Conf t-latest (2.0 localhost [all])
- task: 4
  command: DEBIAN_FRONTEND=noninteractive DEBIAN_PRIORITY=critical LC_ALL=C.UTF-8 LANGUAGE=C apt-get -y -oDpkg::Options::=--force-confdef -oDpkg::Options::=--force-confold install -- t-latest=2.0
  stdout: "Reading package lists...\nBuilding dependency tree...\nReading state information...\nThe following package was automatically installed and is no longer required:\n  t-kept\nUse 'apt autoremove' to remove it.\nThe following packages will be upgraded:\n  t-latest\n1 upgraded, 0 newly installed, 0 to remove and 5 not upgraded.\nNeed to get 20.7 kB of archives.\nAfter this operation, 0 B of additional disk space will be used.\nGet:1 copy:/srv/repo ./ t-latest 2.0 [20.7 kB]\nFetched 20.7 kB in 0s (366 kB/s)\n(Reading database ... \r(Reading database ... 5%\r(Reading database ... 35%\r(Reading database ... 70%\r(Reading database ... 100%\r(Reading database ... 342 files and directories currently installed.)\r\nPreparing to unpack .../archives/t-latest_2.0_all.deb ...\r\nUnpacking t-latest (2.0) over (1.0) ...\r\nSetting up t-latest (2.0) ...\r\nInstalling new version of config file /etc/t-latest.conf ...\r\n"
  stderr: |
    debconf: delaying package configuration, since apt-utils is not installed
  leaves:
    /etc:
      kind: Directory
    /var/lib/apt/extended_states: |+
      Package: t-kept
      Architecture: amd64
      Auto-Installed: 1

      Package: t-lib
      Architecture: amd64
      Auto-Installed: 1

    /var/lib/dpkg/status: |+
      Package: dpkg
      Status: install ok installed
      Maintainer: Lab
      Architecture: amd64
      Version: 1.21.23
      Description: dpkg

      Package: t-app
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Depends: t-lib
      Recommends: t-extra
      Conffiles:
       /etc/t-app.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-gone
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-gone.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-half
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-half.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-held
      Status: hold ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-held.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-kept
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-kept.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-latest
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 2.0
      Conffiles:
       /etc/t-latest.conf 3cf918272ffa5de195752d73f3da3e5e
      Description: A test package

      Package: t-least
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-least.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-left
      Status: deinstall ok config-files
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Config-Version: 1.0
      Conffiles:
       /etc/t-left.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-lib
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-lib.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-older
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 2.0
      Conffiles:
       /etc/t-older.conf 3cf918272ffa5de195752d73f3da3e5e
      Description: A test package

      Package: t-open
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-open.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-pinned
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.5
      Conffiles:
       /etc/t-pinned.conf 1d4d4e6130c517bacccc8b8dd87baf4b
      Description: A test package

      Package: t-purged
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-purged.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-two
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-two.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

- task: 5
  command: '[C] apt-cache policy -- t-older'
  probe: true
  stdout: |
    t-older:
      Installed: 2.0
      Candidate: 2.0
      Version table:
     *** 2.0 500
            500 copy:/srv/repo ./ Packages
            100 /var/lib/dpkg/status
         1.5 500
            500 copy:/srv/repo ./ Packages
         1.0 500
            500 copy:/srv/repo ./ Packages
- task: 5
  command: '[C] apt-get -y --simulate -oDpkg::Options::=--force-confdef -oDpkg::Options::=--force-confold install -- t-older=1.0'
  probe: true
  status: 100
  stdout: |
    Reading package lists...
    Building dependency tree...
    Reading state information...
    The following package was automatically installed and is no longer required:
      t-kept
    Use 'apt autoremove' to remove it.
    The following packages will be DOWNGRADED:
      t-older
    0 upgraded, 0 newly installed, 1 downgraded, 0 to remove and 5 not upgraded.
  stderr: |
    E: Packages were downgraded and -y was used without --allow-downgrades.
- task: 6
  command: '[C] apt-cache policy -- t-missing'
  probe: true
- task: 7
  command: '[C] dpkg-deb --field -- /srv/repo/t-quiet_1.0.deb'
  probe: true
  stdout: |
    Package: t-quiet
    Version: 1.0
    Architecture: all
    Maintainer: Lab
    Description: A test package
- task: 7
  command: DEBIAN_FRONTEND=noninteractive DEBIAN_PRIORITY=critical LC_ALL=C.UTF-8 LANGUAGE=C dpkg --force-confdef --force-confold -i -- /srv/repo/t-quiet_1.0.deb
  stdout: |
    Selecting previously unselected package t-quiet.
    (Reading database ... 342 files and directories currently installed.)
    Preparing to unpack /srv/repo/t-quiet_1.0.deb ...
    Unpacking t-quiet (1.0) ...
    Setting up t-quiet (1.0) ...
  leaves:
    /etc:
      kind: Directory
    /var/lib/dpkg/status: |+
      Package: dpkg
      Status: install ok installed
      Maintainer: Lab
      Architecture: amd64
      Version: 1.21.23
      Description: dpkg

      Package: t-app
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Depends: t-lib
      Recommends: t-extra
      Conffiles:
       /etc/t-app.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-gone
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-gone.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-half
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-half.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-held
      Status: hold ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-held.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-kept
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-kept.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-latest
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 2.0
      Conffiles:
       /etc/t-latest.conf 3cf918272ffa5de195752d73f3da3e5e
      Description: A test package

      Package: t-least
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-least.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-left
      Status: deinstall ok config-files
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Config-Version: 1.0
      Conffiles:
       /etc/t-left.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-lib
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-lib.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-older
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 2.0
      Conffiles:
       /etc/t-older.conf 3cf918272ffa5de195752d73f3da3e5e
      Description: A test package

      Package: t-open
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-open.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-pinned
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.5
      Conffiles:
       /etc/t-pinned.conf 1d4d4e6130c517bacccc8b8dd87baf4b
      Description: A test package

      Package: t-purged
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-purged.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-quiet
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-quiet.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-two
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-two.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

- task: 8
  command: '[C] apt-get -y --simulate -oDpkg::Options::=--force-confdef -oDpkg::Options::=--force-confold remove -q --purge --auto-remove -- t-app'
  probe: true
  stdout: |
    Reading package lists...
    Building dependency tree...
    Reading state information...
    The following packages will be REMOVED:
      t-app* t-kept* t-lib*
    0 upgraded, 0 newly installed, 3 to remove and 5 not upgraded.
    Purg t-app [1.0]
    Purg t-kept [1.0]
    Purg t-lib [1.0]
- task: 8
  command: DEBIAN_FRONTEND=noninteractive DEBIAN_PRIORITY=critical LC_ALL=C.UTF-8 LANGUAGE=C apt-get -y -oDpkg::Options::=--force-confdef -oDpkg::Options::=--force-confold remove -q --purge --auto-remove -- t-app
  stdout: "Reading package lists...\nBuilding dependency tree...\nReading state information...\nThe following packages will be REMOVED:\n  t-app* t-kept* t-lib*\n0 upgraded, 0 newly installed, 3 to remove and 5 not upgraded.\nAfter this operation, 0 B of additional disk space will be used.\n(Reading database ... \r(Reading database ... 5%\r(Reading database ... 50%\r(Reading database ... 55%\r(Reading database ... 100%\r(Reading database ... 342 files and directories currently installed.)\r\nRemoving t-app (1.0) ...\r\nRemoving t-kept (1.0) ...\r\nRemoving t-lib (1.0) ...\r\n(Reading database ... \r(Reading database ... 5%\r(Reading database ... 50%\r(Reading database ... 55%\r(Reading database ... 100%\r(Reading database ... 342 files and directories currently installed.)\r\nPurging configuration files for t-app (1.0) ...\r\nPurging configuration files for t-lib (1.0) ...\r\nPurging configuration files for t-kept (1.0) ...\r\n"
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

      Package: t-gone
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-gone.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-half
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-half.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-held
      Status: hold ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-held.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-latest
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 2.0
      Conffiles:
       /etc/t-latest.conf 3cf918272ffa5de195752d73f3da3e5e
      Description: A test package

      Package: t-least
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-least.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-left
      Status: deinstall ok config-files
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Config-Version: 1.0
      Conffiles:
       /etc/t-left.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-older
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 2.0
      Conffiles:
       /etc/t-older.conf 3cf918272ffa5de195752d73f3da3e5e
      Description: A test package

      Package: t-open
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-open.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-pinned
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.5
      Conffiles:
       /etc/t-pinned.conf 1d4d4e6130c517bacccc8b8dd87baf4b
      Description: A test package

      Package: t-purged
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-purged.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-quiet
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-quiet.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-two
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-two.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

- task: 9
  command: '[C] apt-get -y --simulate -oDpkg::Options::=--force-confdef -oDpkg::Options::=--force-confold dist-upgrade'
  probe: true
  stdout: |
    Reading package lists...
    Building dependency tree...
    Reading state information...
    Calculating upgrade...
    The following packages have been kept back:
      t-held
    The following packages will be upgraded:
      t-least t-open t-pinned t-two
    4 upgraded, 0 newly installed, 0 to remove and 1 not upgraded.
    Inst t-least [1.0] (2.0 localhost [all])
    Inst t-open [1.0] (2.0 localhost [all])
    Inst t-pinned [1.5] (2.0 localhost [all])
    Inst t-two [1.0] (2.0 localhost [all])
    Conf t-least (2.0 localhost [all])
    Conf t-open (2.0 localhost [all])
    Conf t-pinned (2.0 localhost [all])
    Conf t-two (2.0 localhost [all])
- task: 9
  command: DEBIAN_FRONTEND=noninteractive DEBIAN_PRIORITY=critical LC_ALL=C.UTF-8 LANGUAGE=C apt-get -y -oDpkg::Options::=--force-confdef -oDpkg::Options::=--force-confold dist-upgrade
  stdout: "Reading package lists...\nBuilding dependency tree...\nReading state information...\nCalculating upgrade...\nThe following packages have been kept back:\n  t-held\nThe following packages will be upgraded:\n  t-least t-open t-pinned t-two\n4 upgraded, 0 newly installed, 0 to remove and 1 not upgraded.\nNeed to get 82.7 kB of archives.\nAfter this operation, 0 B of additional disk space will be used.\nGet:1 copy:/srv/repo ./ t-least 2.0 [20.7 kB]\nGet:2 copy:/srv/repo ./ t-open 2.0 [20.7 kB]\nGet:3 copy:/srv/repo ./ t-pinned 2.0 [20.7 kB]\nGet:4 copy:/srv/repo ./ t-two 2.0 [20.7 kB]\nFetched 82.7 kB in 0s (2140 kB/s)\n(Reading database ... \r(Reading database ... 35%\r(Reading database ... 50%\r(Reading database ... 85%\r(Reading database ... 100%\r(Reading database ... 340 files and directories currently installed.)\r\nPreparing to unpack .../archives/t-least_2.0_all.deb ...\r\nUnpacking t-least (2.0) over (1.0) ...\r\nPreparing to unpack .../archives/t-open_2.0_all.deb ...\r\nUnpacking t-open (2.0) over (1.0) ...\r\nPreparing to unpack .../archives/t-pinned_2.0_all.deb ...\r\nUnpacking t-pinned (2.0) over (1.5) ...\r\nPreparing to unpack .../apt/archives/t-two_2.0_all.deb ...\r\nUnpacking t-two (2.0) over (1.0) ...\r\nSetting up t-pinned (2.0) ...\r\nInstalling new version of config file /etc/t-pinned.conf ...\r\nSetting up t-least (2.0) ...\r\nInstalling new version of config file /etc/t-least.conf ...\r\nSetting up t-open (2.0) ...\r\nInstalling new version of config file /etc/t-open.conf ...\r\nSetting up t-two (2.0) ...\r\nInstalling new version of config file /etc/t-two.conf ...\r\n"
  stderr: |
    debconf: delaying package configuration, since apt-utils is not installed
  leaves:
    /etc:
      kind: Directory
    /var/lib/apt:
      kind: Directory
    /var/lib/dpkg/status: |+
      Package: dpkg
      Status: install ok installed
      Maintainer: Lab
      Architecture: amd64
      Version: 1.21.23
      Description: dpkg

      Package: t-gone
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-gone.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-half
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-half.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-held
      Status: hold ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-held.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-latest
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 2.0
      Conffiles:
       /etc/t-latest.conf 3cf918272ffa5de195752d73f3da3e5e
      Description: A test package

      Package: t-least
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 2.0
      Conffiles:
       /etc/t-least.conf 3cf918272ffa5de195752d73f3da3e5e
      Description: A test package

      Package: t-left
      Status: deinstall ok config-files
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Config-Version: 1.0
      Conffiles:
       /etc/t-left.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-older
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 2.0
      Conffiles:
       /etc/t-older.conf 3cf918272ffa5de195752d73f3da3e5e
      Description: A test package

      Package: t-open
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 2.0
      Conffiles:
       /etc/t-open.conf 3cf918272ffa5de195752d73f3da3e5e
      Description: A test package

      Package: t-pinned
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 2.0
      Conffiles:
       /etc/t-pinned.conf 3cf918272ffa5de195752d73f3da3e5e
      Description: A test package

      Package: t-purged
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-purged.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-quiet
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-quiet.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

      Package: t-two
      Status: install ok installed
      Maintainer: Lab
      Architecture: all
      Version: 2.0
      Conffiles:
       /etc/t-two.conf 3cf918272ffa5de195752d73f3da3e5e
      Description: A test package

- task: 10
  command: '[C] apt-get -y --simulate -oDpkg::Options::=--force-confdef -oDpkg::Options::=--force-confold dist-upgrade'
  probe: true
  stdout: |
    Reading package lists...
    Building dependency tree...
    Reading state information...
    Calculating upgrade...
    The following packages have been kept back:
      t-held
    0 upgraded, 0 newly installed, 0 to remove and 1 not upgraded.
