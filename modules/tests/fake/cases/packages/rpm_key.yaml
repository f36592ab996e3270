lab:
  image: plain+dnf+rpm+createrepo-c+gnupg+pacman-package-manager+zstd
  copy: [tests/modules/cases/slow-packages-rpm/setup.sh]
  setup: sh -e /lab/setup.sh
tasks:
  - rpm_key: {key: /srv/one.asc, fingerprint: "1111111111111111111111111111111111111111"}
  - rpm_key: {key: /srv/one.asc}
  - again
  - rpm_key: {key: 0251C84E, state: absent}
--- # Recorded from the lab host, and never edited.
files:
  /srv/one.asc: |
    -----BEGIN PGP PUBLIC KEY BLOCK-----

    mDMEay4HzRYJKwYBBAHaRw8BAQdAn7vuMRdXkXWCvXvqPRKpxzdXVBaoy4lwCsgA
    Q1jnDCC0A29uZYiQBBMWCAA4FiEEIyPWyN92LkWAXADA7EMY/gJRyE4FAmsuB80C
    GwMFCwkIBwIGFQoJCAsCBBYCAwECHgECF4AACgkQ7EMY/gJRyE42kwEA6QT5qDoA
    ljxFN1OrfB4P69XoIlhLb/TGTLjGSiKXArEBALNGcYu4dlT+K1I5MY5edIagNiNP
    zsqu2rWNBlAkI48F
    =UACE
    -----END PGP PUBLIC KEY BLOCK-----
commands:
- task: 1
  command: '[C] [keys=$(rpm -qa gpg-pubkey --qf ''%{description}\n'')…]'
  probe: true
- task: 1
  command: '[C] [command -v gpg >/dev/null || { echo ''gpg is not in…]'
  input: |
    -----BEGIN PGP PUBLIC KEY BLOCK-----

    mDMEay4HzRYJKwYBBAHaRw8BAQdAn7vuMRdXkXWCvXvqPRKpxzdXVBaoy4lwCsgA
    Q1jnDCC0A29uZYiQBBMWCAA4FiEEIyPWyN92LkWAXADA7EMY/gJRyE4FAmsuB80C
    GwMFCwkIBwIGFQoJCAsCBBYCAwECHgECF4AACgkQ7EMY/gJRyE42kwEA6QT5qDoA
    ljxFN1OrfB4P69XoIlhLb/TGTLjGSiKXArEBALNGcYu4dlT+K1I5MY5edIagNiNP
    zsqu2rWNBlAkI48F
    =UACE
    -----END PGP PUBLIC KEY BLOCK-----
  probe: true
  stdout: |
    pub:-:255:22:EC4318FE0251C84E:1798178765:::-:::scSC:::::ed25519:::0:
    fpr:::::::::2323D6C8DF762E45805C00C0EC4318FE0251C84E:
    uid:-::::1798178765::086C70194EA1F9F6A294B11BBF286C998DFBF0AB::one::::::::::0:
  stderr: |
    gpg: keybox '/tmp/converge-piIseSFl/pubring.kbx' created
    gpg: /tmp/converge-piIseSFl/trustdb.gpg: trustdb created
- task: 2
  command: '[C] [command -v gpg >/dev/null || { echo ''gpg is not in…]'
  input: |
    -----BEGIN PGP PUBLIC KEY BLOCK-----

    mDMEay4HzRYJKwYBBAHaRw8BAQdAn7vuMRdXkXWCvXvqPRKpxzdXVBaoy4lwCsgA
    Q1jnDCC0A29uZYiQBBMWCAA4FiEEIyPWyN92LkWAXADA7EMY/gJRyE4FAmsuB80C
    GwMFCwkIBwIGFQoJCAsCBBYCAwECHgECF4AACgkQ7EMY/gJRyE42kwEA6QT5qDoA
    ljxFN1OrfB4P69XoIlhLb/TGTLjGSiKXArEBALNGcYu4dlT+K1I5MY5edIagNiNP
    zsqu2rWNBlAkI48F
    =UACE
    -----END PGP PUBLIC KEY BLOCK-----
  probe: true
  stdout: |
    pub:-:255:22:EC4318FE0251C84E:1798178765:::-:::scSC:::::ed25519:::0:
    fpr:::::::::2323D6C8DF762E45805C00C0EC4318FE0251C84E:
    uid:-::::1798178765::086C70194EA1F9F6A294B11BBF286C998DFBF0AB::one::::::::::0:
  stderr: |
    gpg: keybox '/tmp/converge-lTkvLjpn/pubring.kbx' created
    gpg: /tmp/converge-lTkvLjpn/trustdb.gpg: trustdb created
- task: 2
  command: '[folder=$(_cv_scratch) || exit cat >"$folder/key" &…]'
  input: |
    -----BEGIN PGP PUBLIC KEY BLOCK-----

    mDMEay4HzRYJKwYBBAHaRw8BAQdAn7vuMRdXkXWCvXvqPRKpxzdXVBaoy4lwCsgA
    Q1jnDCC0A29uZYiQBBMWCAA4FiEEIyPWyN92LkWAXADA7EMY/gJRyE4FAmsuB80C
    GwMFCwkIBwIGFQoJCAsCBBYCAwECHgECF4AACgkQ7EMY/gJRyE42kwEA6QT5qDoA
    ljxFN1OrfB4P69XoIlhLb/TGTLjGSiKXArEBALNGcYu4dlT+K1I5MY5edIagNiNP
    zsqu2rWNBlAkI48F
    =UACE
    -----END PGP PUBLIC KEY BLOCK-----
- task: 3
  command: '[C] [keys=$(rpm -qa gpg-pubkey --qf ''%{description}\n'')…]'
  probe: true
  stdout: |
    pub:-:255:22:EC4318FE0251C84E:1798178765:::-:::scSC:::::ed25519:::0:
    fpr:::::::::2323D6C8DF762E45805C00C0EC4318FE0251C84E:
    uid:-::::1798178765::086C70194EA1F9F6A294B11BBF286C998DFBF0AB::one::::::::::0:
  stderr: |
    gpg: keybox '/tmp/converge-XIScEIfR/pubring.kbx' created
    gpg: /tmp/converge-XIScEIfR/trustdb.gpg: trustdb created
- task: 3
  command: '[C] [command -v gpg >/dev/null || { echo ''gpg is not in…]'
  input: |
    -----BEGIN PGP PUBLIC KEY BLOCK-----

    mDMEay4HzRYJKwYBBAHaRw8BAQdAn7vuMRdXkXWCvXvqPRKpxzdXVBaoy4lwCsgA
    Q1jnDCC0A29uZYiQBBMWCAA4FiEEIyPWyN92LkWAXADA7EMY/gJRyE4FAmsuB80C
    GwMFCwkIBwIGFQoJCAsCBBYCAwECHgECF4AACgkQ7EMY/gJRyE42kwEA6QT5qDoA
    ljxFN1OrfB4P69XoIlhLb/TGTLjGSiKXArEBALNGcYu4dlT+K1I5MY5edIagNiNP
    zsqu2rWNBlAkI48F
    =UACE
    -----END PGP PUBLIC KEY BLOCK-----
  probe: true
  stdout: |
    pub:-:255:22:EC4318FE0251C84E:1798178765:::-:::scSC:::::ed25519:::0:
    fpr:::::::::2323D6C8DF762E45805C00C0EC4318FE0251C84E:
    uid:-::::1798178765::086C70194EA1F9F6A294B11BBF286C998DFBF0AB::one::::::::::0:
  stderr: |
    gpg: keybox '/tmp/converge-qFofAdqY/pubring.kbx' created
    gpg: /tmp/converge-qFofAdqY/trustdb.gpg: trustdb created
- task: 4
  command: '[C] [keys=$(rpm -qa gpg-pubkey --qf ''%{description}\n'')…]'
  probe: true
  stdout: |
    pub:-:255:22:EC4318FE0251C84E:1798178765:::-:::scSC:::::ed25519:::0:
    fpr:::::::::2323D6C8DF762E45805C00C0EC4318FE0251C84E:
    uid:-::::1798178765::086C70194EA1F9F6A294B11BBF286C998DFBF0AB::one::::::::::0:
  stderr: |
    gpg: keybox '/tmp/converge-jTIfL5Rm/pubring.kbx' created
    gpg: /tmp/converge-jTIfL5Rm/trustdb.gpg: trustdb created
- task: 4
  command: rpm --erase --allmatches gpg-pubkey-0251c84e
  stderr: |
    rpm: RPM should not be used directly install RPM packages, use Alien instead!
    rpm: However assuming you know what you are doing...
