lab:
  copy: [tests/modules/cases/vyos-modules/setup.sh, tests/modules/cases/vyos-modules/stand-in]
  setup: |
    sh -e /lab/setup.sh
    usermod --append --groups vyattacfg root
    cd /lab/stand-in
    install cli.sh /bin/cli-shell-api
    install schema /opt/vyatta
    install script-template.sh /opt/vyatta/etc/functions/script-template
tasks:
  - vyos_config: {lines: [set system host-name core], save: true}
  - again
  - vyos_config: {lines: [set nonsense here]}
--- # Recorded from the lab host, and never edited.
files: {}
commands:
- task: 1
  command: '[C] [[ -x /bin/vbash ] && [ -r /opt/vyatta/etc/function…] configures'
  input: "…]] || _cv_stop failed \"$said$rest\"\n}\n\n# This opens a session, named after this shell, or says on its output why it cannot.\n# shellcheck source=/dev/null\nsource /opt/vyatta/etc/functions/script-template >&2 </dev/null\n_cv_set_traps\nexport VYATTA_PAGER=cat\n{\n_cv_configure \n_cv_stage 0 'set system host-name core'\n_cv_commit false 'configured by vyos_config'\n_cv_save false\n_cv_say end ''\n} </dev/null\n"
  probe: true
  stdout: "\0difference\0[edit]\n- system host-name edge\n+ system host-name core\0unsaved\0[edit]\n- system host-name edge\n+ system host-name core\0end\0"
- task: 1
  command: '[C] [[ -x /bin/vbash ] && [ -r /opt/vyatta/etc/function…]'
  input: |
    …ob"
        _cv_say output "$said$rest"
        [[ ! $said$rest =~ $complaint ]] || _cv_stop failed "$said$rest"
    }

    # This opens a session, named after this shell, or says on its output why it cannot.
    # shellcheck source=/dev/null
    source /opt/vyatta/etc/functions/script-template >&2 </dev/null
    _cv_set_traps
    export VYATTA_PAGER=cat
    {
    _cv_operate 30 'show configuration commands'
    _cv_say end ''
    } </dev/null
  probe: true
  stdout: "\0output\0set interfaces ethernet eth0 address 'dhcp'\nset interfaces ethernet eth1 address '192.0.2.1/24'\nset interfaces ethernet eth1 description 'LAN'\nset interfaces loopback 'lo'\nset service ssh port '22'\nset system host-name 'edge'\nset system login user vyos authentication encrypted-password '$6$salt$0ldHashOfThePassword'\nset system name-server '192.0.2.53'\0end\0"
- task: 1
  command: '[[ -x /bin/vbash ] && [ -r /opt/vyatta/etc/function…] configures'
  input: "…t ]] || _cv_stop failed \"$said$rest\"\n}\n\n# This opens a session, named after this shell, or says on its output why it cannot.\n# shellcheck source=/dev/null\nsource /opt/vyatta/etc/functions/script-template >&2 </dev/null\n_cv_set_traps\nexport VYATTA_PAGER=cat\n{\n_cv_configure \n_cv_stage 0 'set system host-name core'\n_cv_commit true 'configured by vyos_config'\n_cv_save true\n_cv_say end ''\n} </dev/null\n"
  stdout: "\0difference\0[edit]\n- system host-name edge\n+ system host-name core\0unsaved\0[edit]\n- system host-name edge\n+ system host-name core\0end\0"
- task: 2
  command: '[C] [[ -x /bin/vbash ] && [ -r /opt/vyatta/etc/function…] configures'
  input: "…rest\"\n    [[ ! $said$rest =~ $complaint ]] || _cv_stop failed \"$said$rest\"\n}\n\n# This opens a session, named after this shell, or says on its output why it cannot.\n# shellcheck source=/dev/null\nsource /opt/vyatta/etc/functions/script-template >&2 </dev/null\n_cv_set_traps\nexport VYATTA_PAGER=cat\n{\n_cv_configure \n_cv_commit false 'configured by vyos_config'\n_cv_save false\n_cv_say end ''\n} </dev/null\n"
  probe: true
  stdout: "\0end\0"
- task: 2
  command: '[C] [[ -x /bin/vbash ] && [ -r /opt/vyatta/etc/function…]'
  input: |
    …ob"
        _cv_say output "$said$rest"
        [[ ! $said$rest =~ $complaint ]] || _cv_stop failed "$said$rest"
    }

    # This opens a session, named after this shell, or says on its output why it cannot.
    # shellcheck source=/dev/null
    source /opt/vyatta/etc/functions/script-template >&2 </dev/null
    _cv_set_traps
    export VYATTA_PAGER=cat
    {
    _cv_operate 30 'show configuration commands'
    _cv_say end ''
    } </dev/null
  probe: true
  stdout: "\0output\0set interfaces ethernet eth0 address 'dhcp'\nset interfaces ethernet eth1 address '192.0.2.1/24'\nset interfaces ethernet eth1 description 'LAN'\nset interfaces loopback 'lo'\nset service ssh port '22'\nset system host-name 'core'\nset system login user vyos authentication encrypted-password '$6$salt$0ldHashOfThePassword'\nset system name-server '192.0.2.53'\0end\0"
- task: 2
  command: '[[ -x /bin/vbash ] && [ -r /opt/vyatta/etc/function…] configures'
  input: "…d$rest\"\n    [[ ! $said$rest =~ $complaint ]] || _cv_stop failed \"$said$rest\"\n}\n\n# This opens a session, named after this shell, or says on its output why it cannot.\n# shellcheck source=/dev/null\nsource /opt/vyatta/etc/functions/script-template >&2 </dev/null\n_cv_set_traps\nexport VYATTA_PAGER=cat\n{\n_cv_configure \n_cv_commit true 'configured by vyos_config'\n_cv_save true\n_cv_say end ''\n} </dev/null\n"
  stdout: "\0end\0"
- task: 3
  command: '[C] [[ -x /bin/vbash ] && [ -r /opt/vyatta/etc/function…] configures'
  input: "…aid$rest =~ $complaint ]] || _cv_stop failed \"$said$rest\"\n}\n\n# This opens a session, named after this shell, or says on its output why it cannot.\n# shellcheck source=/dev/null\nsource /opt/vyatta/etc/functions/script-template >&2 </dev/null\n_cv_set_traps\nexport VYATTA_PAGER=cat\n{\n_cv_configure \n_cv_stage 0 'set nonsense here'\n_cv_commit false 'configured by vyos_config'\n_cv_say end ''\n} </dev/null\n"
  probe: true
  stdout: "\0line\00\0failed\0\n  Configuration path: [nonsense here] is not valid\n  Set failed"
- task: 3
  command: '[[ -x /bin/vbash ] && [ -r /opt/vyatta/etc/function…] configures'
  input: "…said$rest =~ $complaint ]] || _cv_stop failed \"$said$rest\"\n}\n\n# This opens a session, named after this shell, or says on its output why it cannot.\n# shellcheck source=/dev/null\nsource /opt/vyatta/etc/functions/script-template >&2 </dev/null\n_cv_set_traps\nexport VYATTA_PAGER=cat\n{\n_cv_configure \n_cv_stage 0 'set nonsense here'\n_cv_commit true 'configured by vyos_config'\n_cv_say end ''\n} </dev/null\n"
  stdout: "\0line\00\0failed\0\n  Configuration path: [nonsense here] is not valid\n  Set failed"
