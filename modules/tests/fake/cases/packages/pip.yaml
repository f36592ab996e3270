lab:
  image: plain+gnupg+python3-pip+python3-venv
  copy: [tests/modules/cases/slow-packages-pip/setup.sh]
  setup: sh -e /lab/setup.sh
tasks:
  - pip: {name: t_app, break_system_packages: true}
  - again
  - pip: {name: t_old, state: absent, break_system_packages: true}
  - pip: {name: t_one==1.0, virtualenv: /srv/venv, virtualenv_command: python3 -m venv}
  - pip: {name: t_missing, break_system_packages: true}
  - pip: {name: [], virtualenv: /srv/bare, virtualenv_command: python3 -m venv}
  - again
--- # Recorded from the lab host, and never edited.
files:
  /srv:
    kind: Directory
commands:
- task: 1
  command: |-
    cd /; PIP_BREAK_SYSTEM_PACKAGES=1 NO_COLOR=1 [C] sh -c '
    [ -z "$1" ] || ! grep -qE '"'"'^[[:space:]]*(-e|--editable|-r|--requirement|[./~]|[^-#].*[/@])'"'"' -- "$1" || exit
    shift
    exec "$@"' sh '' python3 -m pip install t_app --dry-run --report - --disable-pip-version-check
  probe: true
  stdout: |
    Looking in links: /srv/wheels
    Processing /srv/wheels/t_app-1.0-py3-none-any.whl
    Processing /srv/wheels/t_lib-1.0-py3-none-any.whl
    {
      "version": "1",
      "pip_version": "23.0.1",
      "install": [
        {
          "download_info": {
            "url": "file:///srv/wheels/t_app-1.0-py3-none-any.whl",
            "archive_info": {
              "hash": "sha256=7166d80f7a3715eeb84ac86c57b3971fd73e5346e677fb4367be1f2d5771ba2f"
            }
          },
          "is_direct": false,
          "requested": true,
          "metadata": {
            "metadata_version": "2.1",
            "name": "t_app",
            "version": "1.0",
            "requires_dist": [
              "t_lib"
            ]
          }
        },
        {
          "download_info": {
            "url": "file:///srv/wheels/t_lib-1.0-py3-none-any.whl",
            "archive_info": {
              "hash": "sha256=8453acc00911ef0f5c4d61c11656fcd02d3e8b2f154b4a431472fad43956325a"
            }
          },
          "is_direct": false,
          "requested": false,
          "metadata": {
            "metadata_version": "2.1",
            "name": "t_lib",
            "version": "1.0"
          }
        }
      ],
      "environment": {
        "implementation_name": "cpython",
        "implementation_version": "3.11.2",
        "os_name": "posix",
        "platform_machine": "x86_64",
        "platform_release": "7.3.0-fc-v793",
        "platform_system": "Linux",
        "platform_version": "#1 SMP PREEMPT_DYNAMIC Tue Jan  1 00:00:00 UTC 1980",
        "python_full_version": "3.11.2",
        "platform_python_implementation": "CPython",
        "python_version": "3.11",
        "sys_platform": "linux"
      }
    }
    Would install t_app-1.0 t_lib-1.0
- task: 1
  command: cd /; PIP_BREAK_SYSTEM_PACKAGES=1 [C] python3 -m pip list --format=freeze --disable-pip-version-check
  probe: true
  stdout: |
    pip==23.0.1
    setuptools==66.1.1
    t_old==1.0
    t_two==1.0
    wheel==0.38.4
- task: 1
  command: cd /; PIP_BREAK_SYSTEM_PACKAGES=1 LC_ALL=C.UTF-8 python3 -m pip install t_app
  stdout: |
    Looking in links: /srv/wheels
    Processing /srv/wheels/t_app-1.0-py3-none-any.whl
    Processing /srv/wheels/t_lib-1.0-py3-none-any.whl
    Installing collected packages: t_lib, t_app
    Successfully installed t_app-1.0 t_lib-1.0
  stderr: |
    WARNING: Running pip as the 'root' user can result in broken permissions and conflicting behaviour with the system package manager. It is recommended to use a virtual environment instead: https://pip.pypa.io/warnings/venv
- task: 2
  command: |-
    cd /; PIP_BREAK_SYSTEM_PACKAGES=1 NO_COLOR=1 [C] sh -c '
    [ -z "$1" ] || ! grep -qE '"'"'^[[:space:]]*(-e|--editable|-r|--requirement|[./~]|[^-#].*[/@])'"'"' -- "$1" || exit
    shift
    exec "$@"' sh '' python3 -m pip install t_app --dry-run --report - --disable-pip-version-check
  probe: true
  stdout: |
    Looking in links: /srv/wheels
    Requirement already satisfied: t_app in /usr/local/lib/python3.11/dist-packages (1.0)
    Requirement already satisfied: t_lib in /usr/local/lib/python3.11/dist-packages (from t_app) (1.0)
    {
      "version": "1",
      "pip_version": "23.0.1",
      "install": [],
      "environment": {
        "implementation_name": "cpython",
        "implementation_version": "3.11.2",
        "os_name": "posix",
        "platform_machine": "x86_64",
        "platform_release": "7.3.0-fc-v793",
        "platform_system": "Linux",
        "platform_version": "#1 SMP PREEMPT_DYNAMIC Tue Jan  1 00:00:00 UTC 1980",
        "python_full_version": "3.11.2",
        "platform_python_implementation": "CPython",
        "python_version": "3.11",
        "sys_platform": "linux"
      }
    }
- task: 3
  command: cd /; PIP_BREAK_SYSTEM_PACKAGES=1 [C] python3 -m pip list --format=freeze --disable-pip-version-check
  probe: true
  stdout: |
    pip==23.0.1
    setuptools==66.1.1
    t_app==1.0
    t_lib==1.0
    t_old==1.0
    t_two==1.0
    wheel==0.38.4
- task: 3
  command: cd /; PIP_BREAK_SYSTEM_PACKAGES=1 LC_ALL=C.UTF-8 python3 -m pip uninstall -y t_old
  stdout: |
    Found existing installation: t_old 1.0
    Uninstalling t_old-1.0:
      Successfully uninstalled t_old-1.0
  stderr: |
    WARNING: Running pip as the 'root' user can result in broken permissions and conflicting behaviour with the system package manager. It is recommended to use a virtual environment instead: https://pip.pypa.io/warnings/venv
- task: 4
  command: |-
    cd /; PATH=/srv/venv/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin NO_COLOR=1 [C] sh -c '
    [ -z "$1" ] || ! grep -qE '"'"'^[[:space:]]*(-e|--editable|-r|--requirement|[./~]|[^-#].*[/@])'"'"' -- "$1" || exit
    shift
    exec "$@"' sh '' /srv/venv/bin/pip install t_one==1.0 --dry-run --report - --disable-pip-version-check
  probe: true
  status: 127
  stderr: |
    sh: 4: exec: /srv/venv/bin/pip: not found
- task: 4
  command: cd /; PATH=/srv/venv/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin python3 -m venv /srv/venv
  leaves:
    /srv/venv/bin/activate: ''
- task: 4
  after: 1
  command: cd /; PATH=/srv/venv/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin LC_ALL=C.UTF-8 /srv/venv/bin/pip install t_one==1.0
  stdout: |
    Looking in links: /srv/wheels
    Processing /srv/wheels/t_one-1.0-py3-none-any.whl
    Installing collected packages: t_one
    Successfully installed t_one-1.0
- task: 5
  command: |-
    cd /; PIP_BREAK_SYSTEM_PACKAGES=1 NO_COLOR=1 [C] sh -c '
    [ -z "$1" ] || ! grep -qE '"'"'^[[:space:]]*(-e|--editable|-r|--requirement|[./~]|[^-#].*[/@])'"'"' -- "$1" || exit
    shift
    exec "$@"' sh '' python3 -m pip install t_missing --dry-run --report - --disable-pip-version-check
  probe: true
  status: 1
  stdout: |
    Looking in links: /srv/wheels
  stderr: |
    ERROR: Could not find a version that satisfies the requirement t_missing (from versions: none)
    ERROR: No matching distribution found for t_missing
- task: 5
  command: cd /; PIP_BREAK_SYSTEM_PACKAGES=1 LC_ALL=C.UTF-8 python3 -m pip install t_missing
  status: 1
  stdout: |
    Looking in links: /srv/wheels
  stderr: |
    ERROR: Could not find a version that satisfies the requirement t_missing (from versions: none)
    ERROR: No matching distribution found for t_missing
- task: 6
  command: cd /; PATH=/srv/bare/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin python3 -m venv /srv/bare
  leaves:
    /srv/bare/bin/activate: ''
