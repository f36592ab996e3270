lab: {}
tasks:
  - timezone: {name: Europe/Paris}
  - again
  - timezone: {name: Europe/Atlantis}
--- # Recorded from the lab host, and never edited.
files: {}
commands:
- task: 1
  command: '[C] [[ ! -f "/usr/share/zoneinfo/$1" ] || echo ''known: …] Europe/Paris'
  probe: true
  stdout: |
    known: yes
                   Local time: Sun 2027-01-03 02:17:16 UTC
               Universal time: Sun 2027-01-03 02:17:16 UTC
                     RTC time: n/a
                    Time zone: Etc/UTC (UTC, +0000)
    System clock synchronized: no
                  NTP service: n/a
              RTC in local TZ: no
- task: 1
  command: timedatectl set-timezone Europe/Paris
- task: 2
  command: '[C] [[ ! -f "/usr/share/zoneinfo/$1" ] || echo ''known: …] Europe/Paris'
  probe: true
  stdout: |
    known: yes
                   Local time: Sun 2027-01-03 03:17:16 CET
               Universal time: Sun 2027-01-03 02:17:16 UTC
                     RTC time: n/a
                    Time zone: Europe/Paris (CET, +0100)
    System clock synchronized: no
                  NTP service: n/a
              RTC in local TZ: no
- task: 3
  command: '[C] [[ ! -f "/usr/share/zoneinfo/$1" ] || echo ''known: …] Europe/Atlantis'
  probe: true
  stdout: |2
                   Local time: Sun 2027-01-03 03:17:17 CET
               Universal time: Sun 2027-01-03 02:17:17 UTC
                     RTC time: n/a
                    Time zone: Europe/Paris (CET, +0100)
    System clock synchronized: no
                  NTP service: n/a
              RTC in local TZ: no
