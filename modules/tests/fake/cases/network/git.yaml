lab:
  image: plain+git
  setup: |
    git init --quiet --initial-branch main /srv/origin
    cd /srv/origin
    for version in 1 2; do
      echo $version >version
      git add version
      git -c user.name=Lab -c user.email=lab@a.test commit --quiet --message $version
      git tag v$version
    done
tasks:
  - git: {repo: /srv/origin, dest: /srv/app, version: v1}
  - again
  - git: {repo: /srv/origin, dest: /srv/app, version: main}
  - git: {repo: /srv/origin, dest: /srv/app, version: missing}
--- # Recorded from the lab host, and never edited.
files: {}
commands:
- task: 1
  command: GIT_OPTIONAL_LOCKS=0 [C] GIT_TERMINAL_PROMPT=0 [C] [git=$1 folder=$2 repo=$3 remote=$4 version=$5 asks…] git /srv/app file:///srv/origin origin v1 yes yes '' '' ''
  probe: true
  stdout: "ref: refs/heads/main\tHEAD\n0460467534bd99fd6c7a50e2153beecdf07568ab\tHEAD\n0460467534bd99fd6c7a50e2153beecdf07568ab\trefs/heads/main\nbc0072b613484599f633a3b393d254b8008c1e5f\trefs/tags/v1\n0460467534bd99fd6c7a50e2153beecdf07568ab\trefs/tags/v2\n"
- task: 1
  command: GIT_OPTIONAL_LOCKS=0 [C] GIT_TERMINAL_PROMPT=0 git clone --origin origin -- file:///srv/origin /srv/app
  stderr: |
    Cloning into '/srv/app'...
- task: 1
  after: 1
  command: cd /srv/app; GIT_OPTIONAL_LOCKS=0 [C] GIT_TERMINAL_PROMPT=0 git checkout --force v1 --
  stderr: |
    Note: switching to 'v1'.

    You are in 'detached HEAD' state. You can look around, make experimental
    changes and commit them, and you can discard any commits you make in this
    state without impacting any branches by switching back to a branch.

    If you want to create a new branch to retain commits you create, you may
    do so (now or later) by using -c with the switch command. Example:

      git switch -c <new-branch-name>

    Or undo this operation with:

      git switch -

    Turn off this advice by setting config variable advice.detachedHead to false

    HEAD is now at bc0072b 1
- task: 1
  after: 2
  command: cd /srv/app; GIT_OPTIONAL_LOCKS=0 [C] GIT_TERMINAL_PROMPT=0 git submodule status --recursive
- task: 1
  after: 3
  command: cd /srv/app; GIT_OPTIONAL_LOCKS=0 [C] GIT_TERMINAL_PROMPT=0 git rev-parse --verify 'HEAD^{commit}'
  stdout: |
    bc0072b613484599f633a3b393d254b8008c1e5f
- task: 2
  command: GIT_OPTIONAL_LOCKS=0 [C] GIT_TERMINAL_PROMPT=0 [C] [git=$1 folder=$2 repo=$3 remote=$4 version=$5 asks…] git /srv/app file:///srv/origin origin v1 yes yes '' '' ''
  probe: true
  stdout: "folder /srv/app/.git\nbranch bc0072b613484599f633a3b393d254b8008c1e5f\nurl file:///srv/origin\nlocal bc0072b613484599f633a3b393d254b8008c1e5f HEAD\nlocal 0460467534bd99fd6c7a50e2153beecdf07568ab refs/heads/main\nlocal 0460467534bd99fd6c7a50e2153beecdf07568ab refs/remotes/origin/HEAD\nlocal 0460467534bd99fd6c7a50e2153beecdf07568ab refs/remotes/origin/main\nlocal bc0072b613484599f633a3b393d254b8008c1e5f refs/tags/v1\nlocal 0460467534bd99fd6c7a50e2153beecdf07568ab refs/tags/v2\nref: refs/heads/main\tHEAD\n0460467534bd99fd6c7a50e2153beecdf07568ab\tHEAD\n0460467534bd99fd6c7a50e2153beecdf07568ab\trefs/heads/main\nbc0072b613484599f633a3b393d254b8008c1e5f\trefs/tags/v1\n0460467534bd99fd6c7a50e2153beecdf07568ab\trefs/tags/v2\n"
- task: 3
  command: GIT_OPTIONAL_LOCKS=0 [C] GIT_TERMINAL_PROMPT=0 [C] [git=$1 folder=$2 repo=$3 remote=$4 version=$5 asks…] git /srv/app file:///srv/origin origin main yes yes '' '' ''
  probe: true
  stdout: "folder /srv/app/.git\nbranch bc0072b613484599f633a3b393d254b8008c1e5f\nurl file:///srv/origin\nlocal bc0072b613484599f633a3b393d254b8008c1e5f HEAD\nlocal 0460467534bd99fd6c7a50e2153beecdf07568ab refs/heads/main\nlocal 0460467534bd99fd6c7a50e2153beecdf07568ab refs/remotes/origin/HEAD\nlocal 0460467534bd99fd6c7a50e2153beecdf07568ab refs/remotes/origin/main\nlocal bc0072b613484599f633a3b393d254b8008c1e5f refs/tags/v1\nlocal 0460467534bd99fd6c7a50e2153beecdf07568ab refs/tags/v2\nref: refs/heads/main\tHEAD\n0460467534bd99fd6c7a50e2153beecdf07568ab\tHEAD\n0460467534bd99fd6c7a50e2153beecdf07568ab\trefs/heads/main\nbc0072b613484599f633a3b393d254b8008c1e5f\trefs/tags/v1\n0460467534bd99fd6c7a50e2153beecdf07568ab\trefs/tags/v2\n"
- task: 3
  command: cd /srv/app; GIT_OPTIONAL_LOCKS=0 [C] GIT_TERMINAL_PROMPT=0 git fetch --tags origin '+refs/heads/*:refs/remotes/origin/*'
- task: 3
  after: 1
  command: cd /srv/app; GIT_OPTIONAL_LOCKS=0 [C] GIT_TERMINAL_PROMPT=0 git rev-list --max-count=1 --ignore-missing --stdin refs/heads/main --not --exclude=main --branches --remotes --tags refs/remotes/origin/main --
  input: |
    ^0460467534bd99fd6c7a50e2153beecdf07568ab
    ^0460467534bd99fd6c7a50e2153beecdf07568ab
- task: 3
  after: 2
  command: cd /srv/app; GIT_OPTIONAL_LOCKS=0 [C] GIT_TERMINAL_PROMPT=0 git rev-list --max-count=1 --ignore-missing --stdin HEAD --not --exclude=main --branches --remotes --tags refs/remotes/origin/main --
  input: |
    ^0460467534bd99fd6c7a50e2153beecdf07568ab
    ^0460467534bd99fd6c7a50e2153beecdf07568ab
- task: 3
  after: 3
  command: cd /srv/app; GIT_OPTIONAL_LOCKS=0 [C] GIT_TERMINAL_PROMPT=0 git checkout -B main refs/remotes/origin/main --
  stdout: |
    branch 'main' set up to track 'origin/main'.
    Your branch is up to date with 'origin/main'.
  stderr: |
    Previous HEAD position was bc0072b 1
    Switched to and reset branch 'main'
- task: 3
  after: 4
  command: cd /srv/app; GIT_OPTIONAL_LOCKS=0 [C] GIT_TERMINAL_PROMPT=0 git submodule status --recursive
- task: 3
  after: 5
  command: cd /srv/app; GIT_OPTIONAL_LOCKS=0 [C] GIT_TERMINAL_PROMPT=0 git rev-parse --verify 'HEAD^{commit}'
  stdout: |
    0460467534bd99fd6c7a50e2153beecdf07568ab
- task: 4
  command: GIT_OPTIONAL_LOCKS=0 [C] GIT_TERMINAL_PROMPT=0 [C] [git=$1 folder=$2 repo=$3 remote=$4 version=$5 asks…] git /srv/app file:///srv/origin origin missing yes yes '' '' ''
  probe: true
  stdout: "folder /srv/app/.git\nbranch ref: refs/heads/main\nurl file:///srv/origin\nlocal 0460467534bd99fd6c7a50e2153beecdf07568ab HEAD\nlocal 0460467534bd99fd6c7a50e2153beecdf07568ab refs/heads/main\nlocal 0460467534bd99fd6c7a50e2153beecdf07568ab refs/remotes/origin/HEAD\nlocal 0460467534bd99fd6c7a50e2153beecdf07568ab refs/remotes/origin/main\nlocal bc0072b613484599f633a3b393d254b8008c1e5f refs/tags/v1\nlocal 0460467534bd99fd6c7a50e2153beecdf07568ab refs/tags/v2\nlocal 0460467534bd99fd6c7a50e2153beecdf07568ab FETCH_HEAD\nref: refs/heads/main\tHEAD\n0460467534bd99fd6c7a50e2153beecdf07568ab\tHEAD\n0460467534bd99fd6c7a50e2153beecdf07568ab\trefs/heads/main\nbc0072b613484599f633a3b393d254b8008c1e5f\trefs/tags/v1\n0460467534bd99fd6c7a50e2153beecdf07568ab\trefs/tags/v2\n"
