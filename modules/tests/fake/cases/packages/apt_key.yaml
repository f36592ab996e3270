lab:
  image: plain+gnupg+python3
  copy: [tests/modules/cases/packages-apt-sources/setup.sh]
  setup: sh -e /lab/setup.sh; rm /etc/apt/trusted.gpg.d/debian-*
tasks:
  - apt_key: {file: /srv/keys/one.asc}
  - again
  - apt_key: {id: EC4318FE0251C84E, state: absent}
  - again
  - apt_key: {data: nonsense}
--- # Recorded from the lab host, and never edited.
files:
  /srv/keys/one.asc: |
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
  command: '[C] [[ $# -gt 0 ] || set -- /etc/apt/trusted.gpg /etc/a…]'
  probe: true
  stdout: |
    pub:-:255:22:BAF4321525236314:1798178765:::-:::scESC:::::ed25519:::0:
    fpr:::::::::0206ABC45018251255BB06E1BAF4321525236314:
    uid:-::::1798178765::A578B2BAD7930D56C6C94F9C97C4F5ECEA7E33AE::two::::::::::0:
    sub:-:255:18:38A9C02EEE05092C:1798178766::::::e:::::cv25519::
    fpr:::::::::618A4FE49DDB2292B5EFB49938A9C02EEE05092C:
  stderr: |
    gpg: keybox '/tmp/converge-d1N4W8OK/pubring.kbx' created
    gpg: /tmp/converge-d1N4W8OK/trustdb.gpg: trustdb created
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
    gpg: keybox '/tmp/converge-8vVtdKtm/pubring.kbx' created
    gpg: /tmp/converge-8vVtdKtm/trustdb.gpg: trustdb created
- task: 1
  command: '[C] apt-key add -'
  input: |
    -----BEGIN PGP PUBLIC KEY BLOCK-----

    mDMEay4HzRYJKwYBBAHaRw8BAQdAn7vuMRdXkXWCvXvqPRKpxzdXVBaoy4lwCsgA
    Q1jnDCC0A29uZYiQBBMWCAA4FiEEIyPWyN92LkWAXADA7EMY/gJRyE4FAmsuB80C
    GwMFCwkIBwIGFQoJCAsCBBYCAwECHgECF4AACgkQ7EMY/gJRyE42kwEA6QT5qDoA
    ljxFN1OrfB4P69XoIlhLb/TGTLjGSiKXArEBALNGcYu4dlT+K1I5MY5edIagNiNP
    zsqu2rWNBlAkI48F
    =UACE
    -----END PGP PUBLIC KEY BLOCK-----
  stdout: |
    OK
  stderr: |
    Warning: apt-key is deprecated. Manage keyring files in trusted.gpg.d instead (see apt-key(8)).
- task: 1
  after: 1
  command: '[C] [[ $# -gt 0 ] || set -- /etc/apt/trusted.gpg /etc/a…]'
  probe: true
  stdout: |
    pub:-:255:22:EC4318FE0251C84E:1798178765:::-:::scSC:::::ed25519:::0:
    fpr:::::::::2323D6C8DF762E45805C00C0EC4318FE0251C84E:
    uid:-::::1798178765::086C70194EA1F9F6A294B11BBF286C998DFBF0AB::one::::::::::0:
    pub:-:255:22:BAF4321525236314:1798178765:::-:::scESC:::::ed25519:::0:
    fpr:::::::::0206ABC45018251255BB06E1BAF4321525236314:
    uid:-::::1798178765::A578B2BAD7930D56C6C94F9C97C4F5ECEA7E33AE::two::::::::::0:
    sub:-:255:18:38A9C02EEE05092C:1798178766::::::e:::::cv25519::
    fpr:::::::::618A4FE49DDB2292B5EFB49938A9C02EEE05092C:
  stderr: |
    gpg: keybox '/tmp/converge-1yAcszZd/pubring.kbx' created
    gpg: /tmp/converge-1yAcszZd/trustdb.gpg: trustdb created
- task: 2
  command: '[C] [[ $# -gt 0 ] || set -- /etc/apt/trusted.gpg /etc/a…]'
  probe: true
  stdout: |
    pub:-:255:22:EC4318FE0251C84E:1798178765:::-:::scSC:::::ed25519:::0:
    fpr:::::::::2323D6C8DF762E45805C00C0EC4318FE0251C84E:
    uid:-::::1798178765::086C70194EA1F9F6A294B11BBF286C998DFBF0AB::one::::::::::0:
    pub:-:255:22:BAF4321525236314:1798178765:::-:::scESC:::::ed25519:::0:
    fpr:::::::::0206ABC45018251255BB06E1BAF4321525236314:
    uid:-::::1798178765::A578B2BAD7930D56C6C94F9C97C4F5ECEA7E33AE::two::::::::::0:
    sub:-:255:18:38A9C02EEE05092C:1798178766::::::e:::::cv25519::
    fpr:::::::::618A4FE49DDB2292B5EFB49938A9C02EEE05092C:
  stderr: |
    gpg: keybox '/tmp/converge-BqlcSycg/pubring.kbx' created
    gpg: /tmp/converge-BqlcSycg/trustdb.gpg: trustdb created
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
    gpg: keybox '/tmp/converge-FjfZdFyE/pubring.kbx' created
    gpg: /tmp/converge-FjfZdFyE/trustdb.gpg: trustdb created
- task: 3
  command: '[C] [[ $# -gt 0 ] || set -- /etc/apt/trusted.gpg /etc/a…]'
  probe: true
  stdout: |
    pub:-:255:22:EC4318FE0251C84E:1798178765:::-:::scSC:::::ed25519:::0:
    fpr:::::::::2323D6C8DF762E45805C00C0EC4318FE0251C84E:
    uid:-::::1798178765::086C70194EA1F9F6A294B11BBF286C998DFBF0AB::one::::::::::0:
    pub:-:255:22:BAF4321525236314:1798178765:::-:::scESC:::::ed25519:::0:
    fpr:::::::::0206ABC45018251255BB06E1BAF4321525236314:
    uid:-::::1798178765::A578B2BAD7930D56C6C94F9C97C4F5ECEA7E33AE::two::::::::::0:
    sub:-:255:18:38A9C02EEE05092C:1798178766::::::e:::::cv25519::
    fpr:::::::::618A4FE49DDB2292B5EFB49938A9C02EEE05092C:
  stderr: |
    gpg: keybox '/tmp/converge-T4SVDStD/pubring.kbx' created
    gpg: /tmp/converge-T4SVDStD/trustdb.gpg: trustdb created
- task: 3
  command: '[C] apt-key del EC4318FE0251C84E'
  stdout: |
    OK
  stderr: |
    Warning: apt-key is deprecated. Manage keyring files in trusted.gpg.d instead (see apt-key(8)).
- task: 3
  after: 1
  command: '[C] [[ $# -gt 0 ] || set -- /etc/apt/trusted.gpg /etc/a…]'
  probe: true
  stdout: |
    pub:-:255:22:BAF4321525236314:1798178765:::-:::scESC:::::ed25519:::0:
    fpr:::::::::0206ABC45018251255BB06E1BAF4321525236314:
    uid:-::::1798178765::A578B2BAD7930D56C6C94F9C97C4F5ECEA7E33AE::two::::::::::0:
    sub:-:255:18:38A9C02EEE05092C:1798178766::::::e:::::cv25519::
    fpr:::::::::618A4FE49DDB2292B5EFB49938A9C02EEE05092C:
  stderr: |
    gpg: keybox '/tmp/converge-CO4scoga/pubring.kbx' created
    gpg: /tmp/converge-CO4scoga/trustdb.gpg: trustdb created
- task: 4
  command: '[C] [[ $# -gt 0 ] || set -- /etc/apt/trusted.gpg /etc/a…]'
  probe: true
  stdout: |
    pub:-:255:22:BAF4321525236314:1798178765:::-:::scESC:::::ed25519:::0:
    fpr:::::::::0206ABC45018251255BB06E1BAF4321525236314:
    uid:-::::1798178765::A578B2BAD7930D56C6C94F9C97C4F5ECEA7E33AE::two::::::::::0:
    sub:-:255:18:38A9C02EEE05092C:1798178766::::::e:::::cv25519::
    fpr:::::::::618A4FE49DDB2292B5EFB49938A9C02EEE05092C:
  stderr: |
    gpg: keybox '/tmp/converge-dmbBt8Lz/pubring.kbx' created
    gpg: /tmp/converge-dmbBt8Lz/trustdb.gpg: trustdb created
- task: 5
  command: '[C] [[ $# -gt 0 ] || set -- /etc/apt/trusted.gpg /etc/a…]'
  probe: true
  stdout: |
    pub:-:255:22:BAF4321525236314:1798178765:::-:::scESC:::::ed25519:::0:
    fpr:::::::::0206ABC45018251255BB06E1BAF4321525236314:
    uid:-::::1798178765::A578B2BAD7930D56C6C94F9C97C4F5ECEA7E33AE::two::::::::::0:
    sub:-:255:18:38A9C02EEE05092C:1798178766::::::e:::::cv25519::
    fpr:::::::::618A4FE49DDB2292B5EFB49938A9C02EEE05092C:
  stderr: |
    gpg: keybox '/tmp/converge-0X5AWOk0/pubring.kbx' created
    gpg: /tmp/converge-0X5AWOk0/trustdb.gpg: trustdb created
- task: 5
  command: '[C] [command -v gpg >/dev/null || { echo ''gpg is not in…]'
  input: nonsense
  probe: true
  status: 2
  stderr: |
    gpg: keybox '/tmp/converge-5D2Zkxqi/pubring.kbx' created
    gpg: no valid OpenPGP data found.
