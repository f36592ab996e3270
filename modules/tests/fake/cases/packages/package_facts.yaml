lab:
  copy: [modules/tests/fake/cases/packages/few-packages.sh, tests/modules/cases/packages-apt-names/setup.sh]
  setup: sh -e /lab/few-packages.sh; dpkg --purge t-held t-kept t-least t-latest t-older t-two t-gone t-purged
tasks:
  - package_facts: {}
  - package_facts: {manager: rpm}
--- # Recorded from the lab host, and never edited.
files:
  /var/lib/apt/extended_states: |+
    Package: t-kept
    Architecture: amd64
    Auto-Installed: 1

  /var/lib/dpkg/status: |+
    Package: dpkg
    Status: install ok installed
    Maintainer: Lab
    Architecture: amd64
    Version: 1.21.23
    Description: dpkg

    Package: t-half
    Status: install ok installed
    Maintainer: Lab
    Architecture: all
    Version: 1.0
    Conffiles:
     /etc/t-half.conf 2542b79651fab56d0ebfff75a0fdf7be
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

    Package: t-open
    Status: install ok installed
    Maintainer: Lab
    Architecture: all
    Version: 1.0
    Conffiles:
     /etc/t-open.conf 2542b79651fab56d0ebfff75a0fdf7be
    Description: A test package

commands:
- task: 1
  command: '[C] apk info -v'
  probe: true
  status: 127
  stderr: |
    apk: No such file or directory
  start_failure: Program
- task: 1
  command: '[C] [apt-cache policy && dpkg-query -W -f ''${binary:Pac…]'
  probe: true
  stdout: |
    Package files:
     100 /var/lib/dpkg/status
         release a=now
     500 copy:/srv/repo ./ Packages
         release c=
    Pinned packages:
    dpkg:
      Installed: 1.21.23
      Candidate: 1.21.23
      Version table:
     *** 1.21.23 100
            100 /var/lib/dpkg/status
    t-half:
      Installed: 1.0
      Candidate: 1.0
      Version table:
     *** 1.0 500
            500 copy:/srv/repo ./ Packages
            100 /var/lib/dpkg/status
    t-left:
      Installed: (none)
      Candidate: 1.0
      Version table:
         1.0 500
            500 copy:/srv/repo ./ Packages
            100 /var/lib/dpkg/status
    t-open:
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
- task: 1
  command: '[C] pacman --query --info'
  probe: true
  status: 127
  stderr: |
    pacman: No such file or directory
  start_failure: Program
- task: 1
  command: '[C] rpm --root / -qa --qf ''%{name} %{epoch} %{version} %{release} %{arch}\n'' --'
  probe: true
  status: 127
  stderr: |
    rpm: No such file or directory
  start_failure: Program
