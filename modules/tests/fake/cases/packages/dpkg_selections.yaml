lab:
  copy: [modules/tests/fake/cases/packages/few-packages.sh, tests/modules/cases/packages-apt-names/setup.sh]
  setup: sh -e /lab/few-packages.sh
tasks:
  - dpkg_selections: {name: t-open, selection: hold}
  - again
  - dpkg_selections: {name: t-missing, selection: hold}
--- # Recorded from the lab host, and never edited.
files:
  /var/lib/apt/extended_states: ''
  /var/lib/dpkg/status: |+
    Package: dpkg
    Status: install ok installed
    Maintainer: Lab
    Architecture: amd64
    Version: 1.21.23
    Description: dpkg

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
  command: dpkg --set-selections
  input: |
    t-open hold
  leaves:
    /var/lib/dpkg/status: |+
      Package: dpkg
      Status: install ok installed
      Maintainer: Lab
      Architecture: amd64
      Version: 1.21.23
      Description: dpkg

      Package: t-open
      Status: hold ok installed
      Maintainer: Lab
      Architecture: all
      Version: 1.0
      Conffiles:
       /etc/t-open.conf 2542b79651fab56d0ebfff75a0fdf7be
      Description: A test package

