lab:
  image: plain+dnf+rpm+createrepo-c+gnupg+pacman-package-manager+zstd
  copy: [tests/modules/cases/slow-packages-pacman/setup.sh]
  setup: sh -e /lab/setup.sh
tasks:
  - pacman: {name: t-app}
  - again
  - pacman: {name: t-old, state: latest}
  - pacman: {name: t-gone, state: absent}
  - pacman: {upgrade: true}
  - pacman: {name: t-missing}
--- # Recorded from the lab host, and never edited.
files: {}
commands:
- task: 1
  command: '[C] pacman --query'
  probe: true
  stdout: |
    t-behind 1.0-1
    t-gone 1.0-1
    t-idle 1.0-1
    t-old 1.0-1
- task: 1
  command: '[C] pacman --query --groups'
  probe: true
  stdout: |
    t-all t-behind
    t-all t-gone
    t-all t-idle
    t-all t-old
- task: 1
  command: '[C] pacman --sync --needed --noconfirm --print-format ''%n %v'' -- t-app'
  probe: true
  stdout: |
    t-lib 1.0-1
    t-app 1.0-1
- task: 1
  command: '[C] pacman --sync --needed --noconfirm --noprogressbar -- t-app'
  stdout: "resolving dependencies...\nlooking for conflicting packages...\n\nPackages (2) t-lib-1.0-1  t-app-1.0-1\n\nTotal Download Size:  0.02 MiB\n\n:: Proceed with installation? [Y/n] \n:: Retrieving packages...\n t-lib-1.0-1-any downloading...\n t-app-1.0-1-any downloading...\nchecking keyring...\nchecking package integrity...\nloading package files...\nchecking for file conflicts...\n:: Processing package changes...\ninstalling t-lib...\ninstalling t-app...\n"
- task: 2
  command: '[C] pacman --query'
  probe: true
  stdout: |
    t-app 1.0-1
    t-behind 1.0-1
    t-gone 1.0-1
    t-idle 1.0-1
    t-lib 1.0-1
    t-old 1.0-1
- task: 2
  command: '[C] pacman --query --groups'
  probe: true
  stdout: |
    t-all t-app
    t-all t-behind
    t-all t-gone
    t-all t-idle
    t-all t-lib
    t-all t-old
- task: 3
  command: '[C] pacman --sync --needed --noconfirm --print-format ''%n %v'' -- t-old'
  probe: true
  stdout: |
    t-old 2.0-1
- task: 3
  command: '[C] pacman --sync --needed --noconfirm --noprogressbar -- t-old'
  stdout: "resolving dependencies...\nlooking for conflicting packages...\n\nPackages (1) t-old-2.0-1\n\nTotal Download Size:  0.01 MiB\n\n:: Proceed with installation? [Y/n] \n:: Retrieving packages...\n t-old-2.0-1-any downloading...\nchecking keyring...\nchecking package integrity...\nloading package files...\nchecking for file conflicts...\n:: Processing package changes...\nupgrading t-old...\n"
- task: 4
  command: '[C] pacman --query'
  probe: true
  stdout: |
    t-app 1.0-1
    t-behind 1.0-1
    t-gone 1.0-1
    t-idle 1.0-1
    t-lib 1.0-1
    t-old 2.0-1
- task: 4
  command: '[C] pacman --remove --noconfirm --print-format ''%n %v'' -- t-gone'
  probe: true
  stdout: |
    t-gone 1.0-1
- task: 4
  command: '[C] pacman --remove --noconfirm --noprogressbar -- t-gone'
  stdout: "checking dependencies...\n\nPackages (1) t-gone-1.0-1\n\n\n:: Do you want to remove these packages? [Y/n] \n:: Processing package changes...\nremoving t-gone...\n"
- task: 5
  command: '[C] pacman --query'
  probe: true
  stdout: |
    t-app 1.0-1
    t-behind 1.0-1
    t-idle 1.0-1
    t-lib 1.0-1
    t-old 2.0-1
- task: 5
  command: '[C] pacman --query --groups'
  probe: true
  stdout: |
    t-all t-app
    t-all t-behind
    t-all t-idle
    t-all t-lib
    t-all t-old
- task: 5
  command: '[C] pacman --sync --sysupgrade --noconfirm --print-format ''%n %v'' --'
  probe: true
  stdout: |
    t-behind 2.0-1
- task: 5
  command: '[C] pacman --sync --sysupgrade --noconfirm --noprogressbar --'
  stdout: ":: Starting full system upgrade...\nresolving dependencies...\nlooking for conflicting packages...\n\nPackages (1) t-behind-2.0-1\n\nTotal Download Size:  0.01 MiB\n\n:: Proceed with installation? [Y/n] \n:: Retrieving packages...\n t-behind-2.0-1-any downloading...\nchecking keyring...\nchecking package integrity...\nloading package files...\nchecking for file conflicts...\n:: Processing package changes...\nupgrading t-behind...\n"
- task: 6
  command: '[C] pacman --query'
  probe: true
  stdout: |
    t-app 1.0-1
    t-behind 2.0-1
    t-idle 1.0-1
    t-lib 1.0-1
    t-old 2.0-1
- task: 6
  command: '[C] pacman --sync --needed --noconfirm --print-format ''%n %v'' -- t-missing'
  probe: true
  status: 1
  stderr: |
    error: target not found: t-missing
