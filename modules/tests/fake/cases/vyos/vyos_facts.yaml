lab:
  copy: [tests/modules/cases/vyos-modules/setup.sh, tests/modules/cases/vyos-modules/stand-in]
  setup: |
    sh -e /lab/setup.sh
    cd /lab/stand-in
    install cli.sh /bin/cli-shell-api
    install schema /opt/vyatta
    install script-template.sh /opt/vyatta/etc/functions/script-template
tasks:
  - vyos_facts: {gather_subset: min}
--- # Recorded from the lab host, and never edited.
files: {}
commands:
- task: 1
  command: '[C] [[ -x /bin/vbash ] && [ -r /opt/vyatta/etc/function…]'
  input: |
    …utput "$said$rest"
        [[ ! $said$rest =~ $complaint ]] || _cv_stop failed "$said$rest"
    }

    # This opens a session, named after this shell, or says on its output why it cannot.
    # shellcheck source=/dev/null
    source /opt/vyatta/etc/functions/script-template >&2 </dev/null
    _cv_set_traps
    export VYATTA_PAGER=cat
    {
    _cv_operate 30 'show version'
    _cv_operate 30 'show host name'
    _cv_say end ''
    } </dev/null
  probe: true
  stdout: "\0output\0Version:          VyOS 1.4.2\nRelease train:    sagitta\nHardware vendor:  QEMU\nHardware model:   Standard PC (i440FX + PIIX, 1996)\nHardware S/N:     EXAMPLE-0001\0output\0edge\0end\0"
