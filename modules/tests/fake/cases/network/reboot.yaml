lab: {}
tasks:
  - reboot: {reboot_command: no-such-program}
  - reboot: {}
--- # Recorded from the lab host, and never edited.
files: {}
commands:
- task: 1
  command: '[C] /bin/sh -c ''cat /proc/sys/kernel/random/boot_id'''
  probe: true
  stdout: |
    04f7473e-b23d-4185-8659-94d482c9f1a4
- task: 1
  command: '[case $2 in /*) eval "exec \"\$2\" $3" ;; esac IFS=…] /sbin:/bin:/usr/sbin:/usr/bin:/usr/local/sbin no-such-program '''''
  status: 127
  stderr: |
    Unable to find command "no-such-program" in search paths: /sbin:/bin:/usr/sbin:/usr/bin:/usr/local/sbin
- task: 2
  command: '[case $2 in /*) eval "exec \"\$2\" $3" ;; esac IFS=…] /sbin:/bin:/usr/sbin:/usr/bin:/usr/local/sbin shutdown ''-r 0 ''"''"''Reboot initiated by Ansible''"''"'''''
  stderr: |
    Reboot scheduled for Sun 2027-01-03 02:12:06 UTC, use 'shutdown -c' to cancel.
- task: 2
  after: 1
  command: '[C] /bin/sh -c ''cat /proc/sys/kernel/random/boot_id'''
  stdout: |
    04f7473e-b23d-4185-8659-94d482c9f1a4
- task: 2
  after: 2
  command: '[C] /bin/sh -c ''cat /proc/sys/kernel/random/boot_id'''
  stdout: |
    8b61e1eb-d426-45f5-a56f-ad08282f0e73
- task: 2
  after: 3
  command: /bin/sh -c whoami
  stdout: |
    root
