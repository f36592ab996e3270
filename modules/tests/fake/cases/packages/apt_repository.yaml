lab:
  setup: |
    mkdir /srv/repo
    : >/srv/repo/Packages
    : >/etc/apt/sources.list
tasks:
  - apt_repository: {repo: "deb [trusted=yes] copy:/srv/repo ./", filename: local}
  - again
  - apt_repository: {repo: "deb copy:/srv/missing ./", update_cache_retries: 1}
  - apt_repository: {repo: nonsense}
  - apt_repository: {repo: "deb [trusted=yes] copy:/srv/repo ./", state: absent, update_cache: false}
--- # Recorded from the lab host, and never edited.
files:
  /etc/apt/sources.list.d:
    kind: Directory
  /etc/group: |
    root:x:0:
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
commands:
- task: 1
  command: '[C] [for file in /etc/apt/sources.list /etc/apt/sources…]'
  probe: true
  stdout: "/etc/apt/sources.list\0\0"
- task: 1
  after: 1
  command: '[C] apt-get update -q'
  stdout: |
    Ign:1 copy:/srv/repo ./ InRelease
    Ign:2 copy:/srv/repo ./ Release
    Err:3 copy:/srv/repo ./ Packages
      Failed to stat - stat (2: No such file or directory)
    Err:3 copy:/srv/repo ./ Packages
      Failed to stat - stat (2: No such file or directory)
    Err:3 copy:/srv/repo ./ Packages
      Failed to stat - stat (2: No such file or directory)
    Err:3 copy:/srv/repo ./ Packages
      Failed to stat - stat (2: No such file or directory)
    Err:3 copy:/srv/repo ./ Packages
      Failed to stat - stat (2: No such file or directory)
    Err:3 copy:/srv/repo ./ Packages
      Failed to stat - stat (2: No such file or directory)
    Get:3 copy:/srv/repo ./ Packages
    Reading package lists...
- task: 2
  command: '[C] [for file in /etc/apt/sources.list /etc/apt/sources…]'
  probe: true
  stdout: "/etc/apt/sources.list\0\0/etc/apt/sources.list.d/local.list\0deb [trusted=yes] copy:/srv/repo ./\n\0"
- task: 3
  after: 1
  command: '[C] apt-get update -q'
  status: 100
  stdout: |
    Ign:1 copy:/srv/missing ./ InRelease
    Ign:2 copy:/srv/repo ./ InRelease
    Err:3 copy:/srv/missing ./ Release
      Failed to stat - stat (2: No such file or directory)
    Ign:4 copy:/srv/repo ./ Release
    Err:5 copy:/srv/repo ./ Packages
      Failed to stat - stat (2: No such file or directory)
    Err:5 copy:/srv/repo ./ Packages
      Failed to stat - stat (2: No such file or directory)
    Err:5 copy:/srv/repo ./ Packages
      Failed to stat - stat (2: No such file or directory)
    Err:5 copy:/srv/repo ./ Packages
      Failed to stat - stat (2: No such file or directory)
    Err:5 copy:/srv/repo ./ Packages
      Failed to stat - stat (2: No such file or directory)
    Err:5 copy:/srv/repo ./ Packages
      Failed to stat - stat (2: No such file or directory)
    Get:5 copy:/srv/repo ./ Packages
    Reading package lists...
  stderr: |
    E: The repository 'copy:/srv/missing ./ Release' does not have a Release file.
- task: 3
  after: 2
  command: '[C] [for file in /etc/apt/sources.list /etc/apt/sources…]'
  probe: true
  stdout: "/etc/apt/sources.list\0\0/etc/apt/sources.list.d/copy_srv_missing.list\0deb copy:/srv/missing ./\n\0/etc/apt/sources.list.d/local.list\0deb [trusted=yes] copy:/srv/repo ./\n\0"
- task: 4
  command: '[C] [for file in /etc/apt/sources.list /etc/apt/sources…]'
  probe: true
  stdout: "/etc/apt/sources.list\0\0/etc/apt/sources.list.d/local.list\0deb [trusted=yes] copy:/srv/repo ./\n\0"
