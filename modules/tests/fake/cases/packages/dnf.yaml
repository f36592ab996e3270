lab:
  image: plain+dnf+rpm+createrepo-c+gnupg+pacman-package-manager+zstd
  copy: [tests/modules/cases/slow-packages-rpm/setup.sh]
  setup: sh -e /lab/setup.sh
tasks:
  - dnf: {name: t-app}
  - again
  - dnf: {name: t-old, state: latest, download_only: true, download_dir: /srv/fetched}
  - dnf: {name: t-old, state: latest, exclude: t-old, disable_excludes: all}
  - dnf: {name: t-gone, state: absent}
  - dnf: {name: t-missing}
--- # Recorded from the lab host, and never edited.
files: {}
commands:
- task: 1
  command: '[C] [root=$1 shift command -v rpm >/dev/null || { echo …] / t-app'
  probe: true
  stdout: |
    t-app
- task: 1
  command: '[C] dnf --setopt=localpkg_gpgcheck=1 --setopt=install_weak_deps=true --setopt=clean_requirements_on_remove=false --assumeno install t-app'
  probe: true
  status: 1
  stdout: "Last metadata expiration check: 0:00:03 ago on Mon Jan  4 15:39:41 2027.\nDependencies resolved.\n================================================================================\n Package           Architecture       Version           Repository         Size\n================================================================================\nInstalling:\n t-app             noarch             1.0-1             local             5.4 k\nInstalling dependencies:\n t-lib             noarch             1.0-1             local             5.4 k\n\nTransaction Summary\n================================================================================\nInstall  2 Packages\n\nTotal size: 11 k\nInstalled size: 0  \n"
  stderr: |
    Repository 'one' is missing name in configuration, using id.
    Operation aborted.
- task: 1
  command: '[C] rpm --root / -qa --qf ''%{name} %{epoch} %{version} %{release} %{arch}\n'' -- t-app t-lib'
  probe: true
- task: 1
  command: '[C] dnf --setopt=localpkg_gpgcheck=1 --setopt=install_weak_deps=true --setopt=clean_requirements_on_remove=false --assumeyes install t-app'
  stdout: "Last metadata expiration check: 0:00:03 ago on Mon Jan  4 15:39:41 2027.\nDependencies resolved.\n================================================================================\n Package           Architecture       Version           Repository         Size\n================================================================================\nInstalling:\n t-app             noarch             1.0-1             local             5.4 k\nInstalling dependencies:\n t-lib             noarch             1.0-1             local             5.4 k\n\nTransaction Summary\n================================================================================\nInstall  2 Packages\n\nTotal size: 11 k\nInstalled size: 0  \nDownloading Packages:\nRunning transaction check\nTransaction check succeeded.\nRunning transaction test\nTransaction test succeeded.\nRunning transaction\n  Preparing        :                                                        1/1 \n  Installing       : t-lib-1.0-1.noarch                                     1/2 \n  Installing       : t-app-1.0-1.noarch                                     2/2 \n  Verifying        : t-app-1.0-1.noarch                                     1/2 \n  Verifying        : t-lib-1.0-1.noarch                                     2/2 \n\nInstalled:\n  t-app-1.0-1.noarch                     t-lib-1.0-1.noarch                    \n\nComplete!\n"
  stderr: |
    Repository 'one' is missing name in configuration, using id.
- task: 2
  command: '[C] [root=$1 shift command -v rpm >/dev/null || { echo …] / t-app'
  probe: true
- task: 3
  command: '[C] [root=$1 shift command -v rpm >/dev/null || { echo …] / t-old'
  probe: true
- task: 3
  command: '[C] dnf --setopt=localpkg_gpgcheck=1 --setopt=install_weak_deps=true --setopt=clean_requirements_on_remove=false --assumeno upgrade --downloadonly --setopt=destdir=/srv/fetched --setopt=strict=0 t-old'
  probe: true
  status: 1
  stdout: |
    Last metadata expiration check: 0:00:04 ago on Mon Jan  4 15:39:41 2027.
    Dependencies resolved.
    ================================================================================
     Package           Architecture       Version           Repository         Size
    ================================================================================
    Upgrading:
     t-old             noarch             2.0-1             local             5.4 k

    Transaction Summary
    ================================================================================
    Upgrade  1 Package

    Total size: 5.4 k
    DNF will only download packages for the transaction.
  stderr: |
    Repository 'one' is missing name in configuration, using id.
    Operation aborted.
- task: 3
  command: '[C] rpm --root / -qa --qf ''%{name} %{epoch} %{version} %{release} %{arch}\n'' -- t-old'
  probe: true
  stdout: |
    t-old (none) 1.0 1 noarch
- task: 3
  command: '[C] dnf --setopt=localpkg_gpgcheck=1 --setopt=install_weak_deps=true --setopt=clean_requirements_on_remove=false --assumeyes upgrade --downloadonly --setopt=destdir=/srv/fetched --setopt=strict=0 t-old'
  stdout: |
    Last metadata expiration check: 0:00:04 ago on Mon Jan  4 15:39:41 2027.
    Dependencies resolved.
    ================================================================================
     Package           Architecture       Version           Repository         Size
    ================================================================================
    Upgrading:
     t-old             noarch             2.0-1             local             5.4 k

    Transaction Summary
    ================================================================================
    Upgrade  1 Package

    Total size: 5.4 k
    DNF will only download packages for the transaction.
    Downloading Packages:
    Complete!
  stderr: |
    Repository 'one' is missing name in configuration, using id.
- task: 4
  command: '[C] dnf ''--setopt=disable_excludes=all,*'' --setopt=localpkg_gpgcheck=1 --exclude=t-old --setopt=install_weak_deps=true --setopt=clean_requirements_on_remove=false --assumeno upgrade --setopt=strict=0 t-old'
  probe: true
  status: 1
  stdout: |
    Last metadata expiration check: 0:00:05 ago on Mon Jan  4 15:39:41 2027.
    Dependencies resolved.
    ================================================================================
     Package           Architecture       Version           Repository         Size
    ================================================================================
    Upgrading:
     t-old             noarch             2.0-1             local             5.4 k

    Transaction Summary
    ================================================================================
    Upgrade  1 Package

    Total size: 5.4 k
  stderr: |
    Repository 'one' is missing name in configuration, using id.
    Operation aborted.
- task: 4
  command: '[C] dnf ''--setopt=disable_excludes=all,*'' --setopt=localpkg_gpgcheck=1 --exclude=t-old --setopt=install_weak_deps=true --setopt=clean_requirements_on_remove=false --assumeyes upgrade --setopt=strict=0 t-old'
  stdout: "Last metadata expiration check: 0:00:06 ago on Mon Jan  4 15:39:41 2027.\nDependencies resolved.\n================================================================================\n Package           Architecture       Version           Repository         Size\n================================================================================\nUpgrading:\n t-old             noarch             2.0-1             local             5.4 k\n\nTransaction Summary\n================================================================================\nUpgrade  1 Package\n\nTotal size: 5.4 k\nDownloading Packages:\nRunning transaction check\nTransaction check succeeded.\nRunning transaction test\nTransaction test succeeded.\nRunning transaction\n  Preparing        :                                                        1/1 \n  Upgrading        : t-old-2.0-1.noarch                                     1/2 \n  Cleanup          : t-old-1.0-1.noarch                                     2/2 \n  Verifying        : t-old-2.0-1.noarch                                     1/2 \n  Verifying        : t-old-1.0-1.noarch                                     2/2 \n\nUpgraded:\n  t-old-2.0-1.noarch                                                            \n\nComplete!\n"
  stderr: |
    Repository 'one' is missing name in configuration, using id.
- task: 5
  command: '[C] [root=$1 shift command -v rpm >/dev/null || { echo …] / t-gone'
  probe: true
- task: 5
  command: '[C] dnf --setopt=localpkg_gpgcheck=1 --setopt=install_weak_deps=true --setopt=clean_requirements_on_remove=false --assumeno remove t-gone'
  probe: true
  status: 1
  stdout: "Dependencies resolved.\n================================================================================\n Package           Architecture      Version            Repository         Size\n================================================================================\nRemoving:\n t-gone            noarch            1.0-1              @local              0  \n\nTransaction Summary\n================================================================================\nRemove  1 Package\n\nFreed space: 0  \n"
  stderr: |
    Repository 'one' is missing name in configuration, using id.
    Operation aborted.
- task: 5
  command: '[C] rpm --root / -qa --qf ''%{name} %{epoch} %{version} %{release} %{arch}\n'' -- t-gone'
  probe: true
  stdout: |
    t-gone (none) 1.0 1 noarch
- task: 5
  command: '[C] dnf --setopt=localpkg_gpgcheck=1 --setopt=install_weak_deps=true --setopt=clean_requirements_on_remove=false --assumeyes remove t-gone'
  stdout: "Dependencies resolved.\n================================================================================\n Package           Architecture      Version            Repository         Size\n================================================================================\nRemoving:\n t-gone            noarch            1.0-1              @local              0  \n\nTransaction Summary\n================================================================================\nRemove  1 Package\n\nFreed space: 0  \nRunning transaction check\nTransaction check succeeded.\nRunning transaction test\nTransaction test succeeded.\nRunning transaction\n  Preparing        :                                                        1/1 \n  Erasing          : t-gone-1.0-1.noarch                                    1/1 \n  Verifying        : t-gone-1.0-1.noarch                                    1/1 \n\nRemoved:\n  t-gone-1.0-1.noarch                                                           \n\nComplete!\n"
  stderr: |
    Repository 'one' is missing name in configuration, using id.
- task: 6
  command: '[C] [root=$1 shift command -v rpm >/dev/null || { echo …] / t-missing'
  probe: true
  stdout: |
    t-missing
- task: 6
  command: '[C] dnf --setopt=localpkg_gpgcheck=1 --setopt=install_weak_deps=true --setopt=clean_requirements_on_remove=false --assumeno install t-missing'
  probe: true
  status: 1
  stdout: |
    Last metadata expiration check: 0:00:07 ago on Mon Jan  4 15:39:41 2027.
    No match for argument: t-missing
  stderr: |
    Repository 'one' is missing name in configuration, using id.
    Error: Unable to find a match: t-missing
