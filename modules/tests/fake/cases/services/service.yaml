lab:
  copy: [tests/modules/cases/services-systemd/setup.sh]
  setup: |
    sh -e /lab/setup.sh
    # Debian's OpenRC, unpacked beside systemd. t-web needs t-db.
    cd /tmp
    apt-get download openrc librc1 libeinfo1
    for package in *.deb; do dpkg-deb --fsys-tarfile "$package" | tar -x --keep-directory-symlink -C /; done
    for folder in starting started stopping inactive wasinactive failed daemons options exclusive scheduled tmp; do
        mkdir -p /run/openrc/$folder
    done
    echo default >/run/openrc/softlevel
    for name in t-db t-web t-crashed t-idle; do
        printf '#!/sbin/openrc-run\ncommand=/bin/sleep command_args=999 command_background=yes pidfile=/run/%s.pid\n' $name >/etc/init.d/$name
        chmod 755 /etc/init.d/$name
    done
    echo 'depend() { need t-db; }' >>/etc/init.d/t-web
    for name in t-web t-crashed t-idle; do /etc/init.d/$name start; done
    mv /run/openrc/started/t-idle /run/openrc/inactive
    kill "$(cat /run/t-crashed.pid)"
    # OpenRC's own start-stop-daemon leaves this note, and Debian's does not.
    mkdir -p /run/openrc/daemons/t-crashed
    printf 'exec=/bin/sleep\nargv_0=/bin/sleep\npidfile=/run/t-crashed.pid\n' >/run/openrc/daemons/t-crashed/001
tasks:
  - service: {name: t-new, state: started, enabled: true}
  - again
  - service: {name: t-script, state: started, enabled: true, use: sysvinit}
  - again
  - service: {name: t-missing, state: started}
  - service: {name: t-db, state: restarted, use: openrc}
  - service: {name: t-web, state: started, use: openrc}
  - service: {name: t-crashed, state: started, use: openrc}
  - again
  - service: {name: t-idle, state: stopped, use: openrc}
  - again
--- # Recorded from the lab host, and never edited.
files:
  /run/systemd/system:
    kind: Directory
commands:
- task: 1
  command: '[C] systemctl show --property=Id,Description,LoadState,ActiveState,SubState,FragmentPath,LoadError -- t-new'
  probe: true
  unit:
    ActiveState: inactive
    Description: t-new.service
    FragmentPath: /lib/systemd/system/t-new.service
    Id: t-new.service
    LoadState: loaded
    SubState: dead
- task: 1
  command: '[C] systemctl show -- t-new'
  probe: true
  stdout: |
    Type=simple
    ExitType=main
    Restart=no
    NotifyAccess=none
    RestartUSec=100ms
    TimeoutStartUSec=1min 30s
    TimeoutStopUSec=1min 30s
    TimeoutAbortUSec=1min 30s
    TimeoutStartFailureMode=terminate
    TimeoutStopFailureMode=terminate
    RuntimeMaxUSec=infinity
    RuntimeRandomizedExtraUSec=0
    WatchdogUSec=infinity
    WatchdogTimestampMonotonic=0
    RootDirectoryStartOnly=no
    RemainAfterExit=no
    GuessMainPID=yes
    MainPID=0
    ControlPID=0
    FileDescriptorStoreMax=0
    NFileDescriptorStore=0
    StatusErrno=0
    Result=success
    ReloadResult=success
    CleanResult=success
    UID=[not set]
    GID=[not set]
    NRestarts=0
    OOMPolicy=stop
    ExecMainStartTimestampMonotonic=0
    ExecMainExitTimestampMonotonic=0
    ExecMainPID=0
    ExecMainCode=0
    ExecMainStatus=0
    ExecStart={ path=/bin/sleep ; argv[]=/bin/sleep 999 ; ignore_errors=no ; start_time=[n/a] ; stop_time=[n/a] ; pid=0 ; code=(null) ; status=0/0 }
    ExecStartEx={ path=/bin/sleep ; argv[]=/bin/sleep 999 ; flags= ; start_time=[n/a] ; stop_time=[n/a] ; pid=0 ; code=(null) ; status=0/0 }
    ExecReload={ path=/bin/touch ; argv[]=/bin/touch /run/reloaded-t-new ; ignore_errors=no ; start_time=[n/a] ; stop_time=[n/a] ; pid=0 ; code=(null) ; status=0/0 }
    ExecReloadEx={ path=/bin/touch ; argv[]=/bin/touch /run/reloaded-t-new ; flags= ; start_time=[n/a] ; stop_time=[n/a] ; pid=0 ; code=(null) ; status=0/0 }
    Slice=system.slice
    ControlGroupId=0
    MemoryCurrent=[not set]
    MemoryAvailable=infinity
    CPUUsageNSec=[not set]
    TasksCurrent=[not set]
    IPIngressBytes=[no data]
    IPIngressPackets=[no data]
    IPEgressBytes=[no data]
    IPEgressPackets=[no data]
    IOReadBytes=18446744073709551615
    IOReadOperations=18446744073709551615
    IOWriteBytes=18446744073709551615
    IOWriteOperations=18446744073709551615
    Delegate=no
    CPUAccounting=no
    CPUWeight=[not set]
    StartupCPUWeight=[not set]
    CPUShares=[not set]
    StartupCPUShares=[not set]
    CPUQuotaPerSecUSec=infinity
    CPUQuotaPeriodUSec=infinity
    IOAccounting=no
    IOWeight=[not set]
    StartupIOWeight=[not set]
    BlockIOAccounting=no
    BlockIOWeight=[not set]
    StartupBlockIOWeight=[not set]
    MemoryAccounting=yes
    DefaultMemoryLow=0
    DefaultMemoryMin=0
    MemoryMin=0
    MemoryLow=0
    MemoryHigh=infinity
    MemoryMax=infinity
    MemorySwapMax=infinity
    MemoryLimit=infinity
    DevicePolicy=auto
    TasksAccounting=yes
    TasksMax=28903
    IPAccounting=no
    ManagedOOMSwap=auto
    ManagedOOMMemoryPressure=auto
    ManagedOOMMemoryPressureLimit=0
    ManagedOOMPreference=none
    UMask=0022
    LimitCPU=infinity
    LimitCPUSoft=infinity
    LimitFSIZE=infinity
    LimitFSIZESoft=infinity
    LimitDATA=infinity
    LimitDATASoft=infinity
    LimitSTACK=infinity
    LimitSTACKSoft=8388608
    LimitCORE=infinity
    LimitCORESoft=0
    LimitRSS=infinity
    LimitRSSSoft=infinity
    LimitNOFILE=524288
    LimitNOFILESoft=1024
    LimitAS=infinity
    LimitASSoft=infinity
    LimitNPROC=96345
    LimitNPROCSoft=96345
    LimitMEMLOCK=8388608
    LimitMEMLOCKSoft=8388608
    LimitLOCKS=infinity
    LimitLOCKSSoft=infinity
    LimitSIGPENDING=96345
    LimitSIGPENDINGSoft=96345
    LimitMSGQUEUE=819200
    LimitMSGQUEUESoft=819200
    LimitNICE=0
    LimitNICESoft=0
    LimitRTPRIO=0
    LimitRTPRIOSoft=0
    LimitRTTIME=infinity
    LimitRTTIMESoft=infinity
    OOMScoreAdjust=0
    CoredumpFilter=0x33
    Nice=0
    IOSchedulingClass=2
    IOSchedulingPriority=4
    CPUSchedulingPolicy=0
    CPUSchedulingPriority=0
    CPUAffinityFromNUMA=no
    NUMAPolicy=n/a
    TimerSlackNSec=50000
    CPUSchedulingResetOnFork=no
    NonBlocking=no
    StandardInput=null
    StandardOutput=journal
    StandardError=inherit
    TTYReset=no
    TTYVHangup=no
    TTYVTDisallocate=no
    SyslogPriority=30
    SyslogLevelPrefix=yes
    SyslogLevel=6
    SyslogFacility=3
    LogLevelMax=-1
    LogRateLimitIntervalUSec=0
    LogRateLimitBurst=0
    SecureBits=0
    CapabilityBoundingSet=cap_chown cap_dac_override cap_dac_read_search cap_fowner cap_fsetid cap_kill cap_setgid cap_setuid cap_setpcap cap_linux_immutable cap_net_bind_service cap_net_broadcast cap_net_admin cap_net_raw cap_ipc_lock cap_ipc_owner cap_sys_module cap_sys_rawio cap_sys_chroot cap_sys_ptrace cap_sys_pacct cap_sys_admin cap_sys_boot cap_sys_nice cap_sys_resource cap_sys_time cap_sys_tty_config cap_mknod cap_lease cap_audit_write cap_audit_control cap_setfcap cap_mac_override cap_mac_admin cap_syslog cap_wake_alarm cap_block_suspend cap_audit_read cap_perfmon cap_bpf cap_checkpoint_restore
    DynamicUser=no
    RemoveIPC=no
    PrivateTmp=no
    PrivateDevices=no
    ProtectClock=no
    ProtectKernelTunables=no
    ProtectKernelModules=no
    ProtectKernelLogs=no
    ProtectControlGroups=no
    PrivateNetwork=no
    PrivateUsers=no
    PrivateMounts=no
    PrivateIPC=no
    ProtectHome=no
    ProtectSystem=no
    SameProcessGroup=no
    UtmpMode=init
    IgnoreSIGPIPE=yes
    NoNewPrivileges=no
    SystemCallErrorNumber=2147483646
    LockPersonality=no
    RuntimeDirectoryPreserve=no
    RuntimeDirectoryMode=0755
    StateDirectoryMode=0755
    CacheDirectoryMode=0755
    LogsDirectoryMode=0755
    ConfigurationDirectoryMode=0755
    TimeoutCleanUSec=infinity
    MemoryDenyWriteExecute=no
    RestrictRealtime=no
    RestrictSUIDSGID=no
    RestrictNamespaces=no
    MountAPIVFS=no
    KeyringMode=private
    ProtectProc=default
    ProcSubset=all
    ProtectHostname=no
    KillMode=control-group
    KillSignal=15
    RestartKillSignal=15
    FinalKillSignal=9
    SendSIGKILL=yes
    SendSIGHUP=no
    WatchdogSignal=6
    Id=t-new.service
    Names=t-new.service
    Requires=sysinit.target system.slice
    Conflicts=shutdown.target
    Before=shutdown.target
    After=systemd-journald.socket basic.target sysinit.target system.slice
    Description=t-new.service
    LoadState=loaded
    ActiveState=inactive
    FreezerState=running
    SubState=dead
    FragmentPath=/lib/systemd/system/t-new.service
    UnitFileState=disabled
    UnitFilePreset=enabled
    StateChangeTimestampMonotonic=0
    InactiveExitTimestampMonotonic=0
    ActiveEnterTimestampMonotonic=0
    ActiveExitTimestampMonotonic=0
    InactiveEnterTimestampMonotonic=0
    CanStart=yes
    CanStop=yes
    CanReload=yes
    CanIsolate=no
    CanFreeze=yes
    StopWhenUnneeded=no
    RefuseManualStart=no
    RefuseManualStop=no
    AllowIsolate=no
    DefaultDependencies=yes
    OnSuccessJobMode=fail
    OnFailureJobMode=replace
    IgnoreOnIsolate=no
    NeedDaemonReload=no
    JobTimeoutUSec=infinity
    JobRunningTimeoutUSec=infinity
    JobTimeoutAction=none
    ConditionResult=no
    AssertResult=no
    ConditionTimestampMonotonic=0
    AssertTimestampMonotonic=0
    Transient=no
    Perpetual=no
    StartLimitIntervalUSec=10s
    StartLimitBurst=5
    StartLimitAction=none
    FailureAction=none
    SuccessAction=none
    CollectMode=inactive
- task: 1
  command: '[C] systemctl is-enabled --full -- t-new'
  probe: true
  unit:
    UnitFileState: disabled
- task: 1
  command: systemctl enable -- t-new
  stderr: |
    Created symlink /etc/systemd/system/multi-user.target.wants/t-new.service → /lib/systemd/system/t-new.service.
- task: 1
  after: 1
  command: systemctl start -- t-new
- task: 2
  command: '[C] systemctl show --property=Id,Description,LoadState,ActiveState,SubState,FragmentPath,LoadError -- t-new'
  probe: true
  unit:
    ActiveState: active
    Description: t-new.service
    FragmentPath: /lib/systemd/system/t-new.service
    Id: t-new.service
    LoadState: loaded
    SubState: running
- task: 2
  command: '[C] systemctl show -- t-new'
  probe: true
  stdout: |
    Type=simple
    ExitType=main
    Restart=no
    NotifyAccess=none
    RestartUSec=100ms
    TimeoutStartUSec=1min 30s
    TimeoutStopUSec=1min 30s
    TimeoutAbortUSec=1min 30s
    TimeoutStartFailureMode=terminate
    TimeoutStopFailureMode=terminate
    RuntimeMaxUSec=infinity
    RuntimeRandomizedExtraUSec=0
    WatchdogUSec=0
    WatchdogTimestampMonotonic=0
    RootDirectoryStartOnly=no
    RemainAfterExit=no
    GuessMainPID=yes
    MainPID=309
    ControlPID=0
    FileDescriptorStoreMax=0
    NFileDescriptorStore=0
    StatusErrno=0
    Result=success
    ReloadResult=success
    CleanResult=success
    UID=[not set]
    GID=[not set]
    NRestarts=0
    OOMPolicy=stop
    ExecMainStartTimestamp=Mon 2027-01-04 15:39:58 UTC
    ExecMainStartTimestampMonotonic=4318229556
    ExecMainExitTimestampMonotonic=0
    ExecMainPID=309
    ExecMainCode=0
    ExecMainStatus=0
    ExecStart={ path=/bin/sleep ; argv[]=/bin/sleep 999 ; ignore_errors=no ; start_time=[Mon 2027-01-04 15:39:58 UTC] ; stop_time=[n/a] ; pid=309 ; code=(null) ; status=0/0 }
    ExecStartEx={ path=/bin/sleep ; argv[]=/bin/sleep 999 ; flags= ; start_time=[Mon 2027-01-04 15:39:58 UTC] ; stop_time=[n/a] ; pid=309 ; code=(null) ; status=0/0 }
    ExecReload={ path=/bin/touch ; argv[]=/bin/touch /run/reloaded-t-new ; ignore_errors=no ; start_time=[n/a] ; stop_time=[n/a] ; pid=0 ; code=(null) ; status=0/0 }
    ExecReloadEx={ path=/bin/touch ; argv[]=/bin/touch /run/reloaded-t-new ; flags= ; start_time=[n/a] ; stop_time=[n/a] ; pid=0 ; code=(null) ; status=0/0 }
    Slice=system.slice
    ControlGroup=/system.slice/t-new.service
    ControlGroupId=54897
    MemoryCurrent=368640
    MemoryAvailable=infinity
    CPUUsageNSec=[not set]
    TasksCurrent=1
    IPIngressBytes=[no data]
    IPIngressPackets=[no data]
    IPEgressBytes=[no data]
    IPEgressPackets=[no data]
    IOReadBytes=18446744073709551615
    IOReadOperations=18446744073709551615
    IOWriteBytes=18446744073709551615
    IOWriteOperations=18446744073709551615
    Delegate=no
    CPUAccounting=no
    CPUWeight=[not set]
    StartupCPUWeight=[not set]
    CPUShares=[not set]
    StartupCPUShares=[not set]
    CPUQuotaPerSecUSec=infinity
    CPUQuotaPeriodUSec=infinity
    IOAccounting=no
    IOWeight=[not set]
    StartupIOWeight=[not set]
    BlockIOAccounting=no
    BlockIOWeight=[not set]
    StartupBlockIOWeight=[not set]
    MemoryAccounting=yes
    DefaultMemoryLow=0
    DefaultMemoryMin=0
    MemoryMin=0
    MemoryLow=0
    MemoryHigh=infinity
    MemoryMax=infinity
    MemorySwapMax=infinity
    MemoryLimit=infinity
    DevicePolicy=auto
    TasksAccounting=yes
    TasksMax=28903
    IPAccounting=no
    ManagedOOMSwap=auto
    ManagedOOMMemoryPressure=auto
    ManagedOOMMemoryPressureLimit=0
    ManagedOOMPreference=none
    UMask=0022
    LimitCPU=infinity
    LimitCPUSoft=infinity
    LimitFSIZE=infinity
    LimitFSIZESoft=infinity
    LimitDATA=infinity
    LimitDATASoft=infinity
    LimitSTACK=infinity
    LimitSTACKSoft=8388608
    LimitCORE=infinity
    LimitCORESoft=0
    LimitRSS=infinity
    LimitRSSSoft=infinity
    LimitNOFILE=524288
    LimitNOFILESoft=1024
    LimitAS=infinity
    LimitASSoft=infinity
    LimitNPROC=96345
    LimitNPROCSoft=96345
    LimitMEMLOCK=8388608
    LimitMEMLOCKSoft=8388608
    LimitLOCKS=infinity
    LimitLOCKSSoft=infinity
    LimitSIGPENDING=96345
    LimitSIGPENDINGSoft=96345
    LimitMSGQUEUE=819200
    LimitMSGQUEUESoft=819200
    LimitNICE=0
    LimitNICESoft=0
    LimitRTPRIO=0
    LimitRTPRIOSoft=0
    LimitRTTIME=infinity
    LimitRTTIMESoft=infinity
    OOMScoreAdjust=0
    CoredumpFilter=0x33
    Nice=0
    IOSchedulingClass=2
    IOSchedulingPriority=4
    CPUSchedulingPolicy=0
    CPUSchedulingPriority=0
    CPUAffinityFromNUMA=no
    NUMAPolicy=n/a
    TimerSlackNSec=50000
    CPUSchedulingResetOnFork=no
    NonBlocking=no
    StandardInput=null
    StandardOutput=journal
    StandardError=inherit
    TTYReset=no
    TTYVHangup=no
    TTYVTDisallocate=no
    SyslogPriority=30
    SyslogLevelPrefix=yes
    SyslogLevel=6
    SyslogFacility=3
    LogLevelMax=-1
    LogRateLimitIntervalUSec=0
    LogRateLimitBurst=0
    SecureBits=0
    CapabilityBoundingSet=cap_chown cap_dac_override cap_dac_read_search cap_fowner cap_fsetid cap_kill cap_setgid cap_setuid cap_setpcap cap_linux_immutable cap_net_bind_service cap_net_broadcast cap_net_admin cap_net_raw cap_ipc_lock cap_ipc_owner cap_sys_module cap_sys_rawio cap_sys_chroot cap_sys_ptrace cap_sys_pacct cap_sys_admin cap_sys_boot cap_sys_nice cap_sys_resource cap_sys_time cap_sys_tty_config cap_mknod cap_lease cap_audit_write cap_audit_control cap_setfcap cap_mac_override cap_mac_admin cap_syslog cap_wake_alarm cap_block_suspend cap_audit_read cap_perfmon cap_bpf cap_checkpoint_restore
    DynamicUser=no
    RemoveIPC=no
    PrivateTmp=no
    PrivateDevices=no
    ProtectClock=no
    ProtectKernelTunables=no
    ProtectKernelModules=no
    ProtectKernelLogs=no
    ProtectControlGroups=no
    PrivateNetwork=no
    PrivateUsers=no
    PrivateMounts=no
    PrivateIPC=no
    ProtectHome=no
    ProtectSystem=no
    SameProcessGroup=no
    UtmpMode=init
    IgnoreSIGPIPE=yes
    NoNewPrivileges=no
    SystemCallErrorNumber=2147483646
    LockPersonality=no
    RuntimeDirectoryPreserve=no
    RuntimeDirectoryMode=0755
    StateDirectoryMode=0755
    CacheDirectoryMode=0755
    LogsDirectoryMode=0755
    ConfigurationDirectoryMode=0755
    TimeoutCleanUSec=infinity
    MemoryDenyWriteExecute=no
    RestrictRealtime=no
    RestrictSUIDSGID=no
    RestrictNamespaces=no
    MountAPIVFS=no
    KeyringMode=private
    ProtectProc=default
    ProcSubset=all
    ProtectHostname=no
    KillMode=control-group
    KillSignal=15
    RestartKillSignal=15
    FinalKillSignal=9
    SendSIGKILL=yes
    SendSIGHUP=no
    WatchdogSignal=6
    Id=t-new.service
    Names=t-new.service
    Requires=system.slice sysinit.target
    WantedBy=multi-user.target
    Conflicts=shutdown.target
    Before=shutdown.target multi-user.target
    After=systemd-journald.socket basic.target sysinit.target system.slice
    Description=t-new.service
    LoadState=loaded
    ActiveState=active
    FreezerState=running
    SubState=running
    FragmentPath=/lib/systemd/system/t-new.service
    UnitFileState=enabled
    UnitFilePreset=enabled
    StateChangeTimestamp=Mon 2027-01-04 15:39:58 UTC
    StateChangeTimestampMonotonic=4318229798
    InactiveExitTimestamp=Mon 2027-01-04 15:39:58 UTC
    InactiveExitTimestampMonotonic=4318229798
    ActiveEnterTimestamp=Mon 2027-01-04 15:39:58 UTC
    ActiveEnterTimestampMonotonic=4318229798
    ActiveExitTimestampMonotonic=0
    InactiveEnterTimestampMonotonic=0
    CanStart=yes
    CanStop=yes
    CanReload=yes
    CanIsolate=no
    CanFreeze=yes
    StopWhenUnneeded=no
    RefuseManualStart=no
    RefuseManualStop=no
    AllowIsolate=no
    DefaultDependencies=yes
    OnSuccessJobMode=fail
    OnFailureJobMode=replace
    IgnoreOnIsolate=no
    NeedDaemonReload=no
    JobTimeoutUSec=infinity
    JobRunningTimeoutUSec=infinity
    JobTimeoutAction=none
    ConditionResult=yes
    AssertResult=yes
    ConditionTimestamp=Mon 2027-01-04 15:39:58 UTC
    ConditionTimestampMonotonic=4318202943
    AssertTimestamp=Mon 2027-01-04 15:39:58 UTC
    AssertTimestampMonotonic=4318202946
    Transient=no
    Perpetual=no
    StartLimitIntervalUSec=10s
    StartLimitBurst=5
    StartLimitAction=none
    FailureAction=none
    SuccessAction=none
    InvocationID=de168a99898142d7b59e2b21dffd2e85
    CollectMode=inactive
- task: 2
  command: '[C] systemctl is-enabled --full -- t-new'
  probe: true
  unit:
    UnitFileState: enabled
- task: 3
  command: '[C] [[ -e "/etc/init.d/$1" ] || exit for link in /etc/r…] t-script default'
  probe: true
- task: 3
  command: '[C] /etc/init.d/t-script status'
  probe: true
  status: 3
- task: 3
  command: '[PATH=$PATH:/sbin:/usr/sbin if command -v rc-update…] t-script enable default'
  stdout: |2
     * service t-script added to runlevel default
- task: 3
  after: 1
  command: /etc/init.d/t-script start
- task: 4
  command: '[C] [[ -e "/etc/init.d/$1" ] || exit for link in /etc/r…] t-script default'
  probe: true
  stdout: |
    enabled
- task: 4
  command: '[C] /etc/init.d/t-script status'
  probe: true
- task: 5
  command: '[C] systemctl show --property=Id,Description,LoadState,ActiveState,SubState,FragmentPath,LoadError -- t-missing'
  probe: true
  stdout: |
    Id=t-missing.service
    Description=t-missing.service
    LoadState=not-found
    ActiveState=inactive
    SubState=dead
    FragmentPath=
    LoadError=org.freedesktop.systemd1.NoSuchUnit "Unit t-missing.service not found."
- task: 5
  command: '[C] systemctl show -- t-missing'
  probe: true
  stdout: |
    ExitType=main
    Restart=no
    NotifyAccess=none
    RestartUSec=100ms
    TimeoutStartUSec=1min 30s
    TimeoutStopUSec=1min 30s
    TimeoutAbortUSec=1min 30s
    TimeoutStartFailureMode=terminate
    TimeoutStopFailureMode=terminate
    RuntimeMaxUSec=infinity
    RuntimeRandomizedExtraUSec=0
    WatchdogUSec=infinity
    WatchdogTimestampMonotonic=0
    RootDirectoryStartOnly=no
    RemainAfterExit=no
    GuessMainPID=yes
    MainPID=0
    ControlPID=0
    FileDescriptorStoreMax=0
    NFileDescriptorStore=0
    StatusErrno=0
    Result=success
    ReloadResult=success
    CleanResult=success
    UID=[not set]
    GID=[not set]
    NRestarts=0
    ExecMainStartTimestampMonotonic=0
    ExecMainExitTimestampMonotonic=0
    ExecMainPID=0
    ExecMainCode=0
    ExecMainStatus=0
    ControlGroupId=0
    MemoryCurrent=[not set]
    MemoryAvailable=infinity
    CPUUsageNSec=[not set]
    TasksCurrent=[not set]
    IPIngressBytes=[no data]
    IPIngressPackets=[no data]
    IPEgressBytes=[no data]
    IPEgressPackets=[no data]
    IOReadBytes=18446744073709551615
    IOReadOperations=18446744073709551615
    IOWriteBytes=18446744073709551615
    IOWriteOperations=18446744073709551615
    Delegate=no
    CPUAccounting=no
    CPUWeight=[not set]
    StartupCPUWeight=[not set]
    CPUShares=[not set]
    StartupCPUShares=[not set]
    CPUQuotaPerSecUSec=infinity
    CPUQuotaPeriodUSec=infinity
    IOAccounting=no
    IOWeight=[not set]
    StartupIOWeight=[not set]
    BlockIOAccounting=no
    BlockIOWeight=[not set]
    StartupBlockIOWeight=[not set]
    MemoryAccounting=yes
    DefaultMemoryLow=0
    DefaultMemoryMin=0
    MemoryMin=0
    MemoryLow=0
    MemoryHigh=infinity
    MemoryMax=infinity
    MemorySwapMax=infinity
    MemoryLimit=infinity
    DevicePolicy=auto
    TasksAccounting=yes
    TasksMax=28903
    IPAccounting=no
    ManagedOOMSwap=auto
    ManagedOOMMemoryPressure=auto
    ManagedOOMMemoryPressureLimit=0
    ManagedOOMPreference=none
    UMask=0022
    LimitCPU=infinity
    LimitCPUSoft=infinity
    LimitFSIZE=infinity
    LimitFSIZESoft=infinity
    LimitDATA=infinity
    LimitDATASoft=infinity
    LimitSTACK=infinity
    LimitSTACKSoft=8388608
    LimitCORE=infinity
    LimitCORESoft=0
    LimitRSS=infinity
    LimitRSSSoft=infinity
    LimitNOFILE=20000
    LimitNOFILESoft=20000
    LimitAS=infinity
    LimitASSoft=infinity
    LimitNPROC=96345
    LimitNPROCSoft=96345
    LimitMEMLOCK=8388608
    LimitMEMLOCKSoft=8388608
    LimitLOCKS=infinity
    LimitLOCKSSoft=infinity
    LimitSIGPENDING=96345
    LimitSIGPENDINGSoft=96345
    LimitMSGQUEUE=819200
    LimitMSGQUEUESoft=819200
    LimitNICE=0
    LimitNICESoft=0
    LimitRTPRIO=0
    LimitRTPRIOSoft=0
    LimitRTTIME=infinity
    LimitRTTIMESoft=infinity
    OOMScoreAdjust=0
    CoredumpFilter=0x33
    Nice=0
    IOSchedulingClass=2
    IOSchedulingPriority=4
    CPUSchedulingPolicy=0
    CPUSchedulingPriority=0
    CPUAffinityFromNUMA=no
    NUMAPolicy=n/a
    TimerSlackNSec=50000
    CPUSchedulingResetOnFork=no
    NonBlocking=no
    StandardInput=null
    StandardOutput=inherit
    StandardError=inherit
    TTYReset=no
    TTYVHangup=no
    TTYVTDisallocate=no
    SyslogPriority=30
    SyslogLevelPrefix=yes
    SyslogLevel=6
    SyslogFacility=3
    LogLevelMax=-1
    LogRateLimitIntervalUSec=0
    LogRateLimitBurst=0
    SecureBits=0
    CapabilityBoundingSet=cap_chown cap_dac_override cap_dac_read_search cap_fowner cap_fsetid cap_kill cap_setgid cap_setuid cap_setpcap cap_linux_immutable cap_net_bind_service cap_net_broadcast cap_net_admin cap_net_raw cap_ipc_lock cap_ipc_owner cap_sys_module cap_sys_rawio cap_sys_chroot cap_sys_ptrace cap_sys_pacct cap_sys_admin cap_sys_boot cap_sys_nice cap_sys_resource cap_sys_time cap_sys_tty_config cap_mknod cap_lease cap_audit_write cap_audit_control cap_setfcap cap_mac_override cap_mac_admin cap_syslog cap_wake_alarm cap_block_suspend cap_audit_read cap_perfmon cap_bpf cap_checkpoint_restore
    DynamicUser=no
    RemoveIPC=no
    PrivateTmp=no
    PrivateDevices=no
    ProtectClock=no
    ProtectKernelTunables=no
    ProtectKernelModules=no
    ProtectKernelLogs=no
    ProtectControlGroups=no
    PrivateNetwork=no
    PrivateUsers=no
    PrivateMounts=no
    PrivateIPC=no
    ProtectHome=no
    ProtectSystem=no
    SameProcessGroup=no
    UtmpMode=init
    IgnoreSIGPIPE=yes
    NoNewPrivileges=no
    SystemCallErrorNumber=2147483646
    LockPersonality=no
    RuntimeDirectoryPreserve=no
    RuntimeDirectoryMode=0755
    StateDirectoryMode=0755
    CacheDirectoryMode=0755
    LogsDirectoryMode=0755
    ConfigurationDirectoryMode=0755
    TimeoutCleanUSec=infinity
    MemoryDenyWriteExecute=no
    RestrictRealtime=no
    RestrictSUIDSGID=no
    RestrictNamespaces=no
    MountAPIVFS=no
    KeyringMode=private
    ProtectProc=default
    ProcSubset=all
    ProtectHostname=no
    KillMode=control-group
    KillSignal=15
    RestartKillSignal=15
    FinalKillSignal=9
    SendSIGKILL=yes
    SendSIGHUP=no
    WatchdogSignal=6
    Id=t-missing.service
    Names=t-missing.service
    Description=t-missing.service
    LoadState=not-found
    ActiveState=inactive
    FreezerState=running
    SubState=dead
    StateChangeTimestampMonotonic=0
    InactiveExitTimestampMonotonic=0
    ActiveEnterTimestampMonotonic=0
    ActiveExitTimestampMonotonic=0
    InactiveEnterTimestampMonotonic=0
    CanStart=no
    CanStop=yes
    CanReload=no
    CanIsolate=no
    CanFreeze=yes
    StopWhenUnneeded=no
    RefuseManualStart=no
    RefuseManualStop=no
    AllowIsolate=no
    DefaultDependencies=yes
    OnSuccessJobMode=fail
    OnFailureJobMode=replace
    IgnoreOnIsolate=no
    NeedDaemonReload=no
    JobTimeoutUSec=infinity
    JobRunningTimeoutUSec=infinity
    JobTimeoutAction=none
    ConditionResult=no
    AssertResult=no
    ConditionTimestampMonotonic=0
    AssertTimestampMonotonic=0
    LoadError=org.freedesktop.systemd1.NoSuchUnit "Unit t-missing.service not found."
    Transient=no
    Perpetual=no
    StartLimitIntervalUSec=10s
    StartLimitBurst=5
    StartLimitAction=none
    FailureAction=none
    SuccessAction=none
    CollectMode=inactive
- task: 5
  command: '[C] [[ -e "/etc/init.d/$1" ] || exit for link in /etc/r…] t-missing default'
  probe: true
  status: 1
- task: 6
  command: '[C] [[ -e "/etc/init.d/$1" ] || exit for link in /etc/r…] t-db default'
  probe: true
  stdout: |
    openrc
- task: 6
  command: '[C] /etc/init.d/t-db status'
  probe: true
  stdout: |2
     * status: started
  stderr: |
    Error: Unable to read "/etc/insserv.conf": 2: No such file or directory
- task: 6
  command: /etc/init.d/t-db restart
  stdout: |2
     * Stopping t-web ... [ ok ]
     * Stopping t-db ... [ ok ]
     * Starting t-db ... [ ok ]
     * Starting t-web ... [ ok ]
  stderr: |
    Error: Unable to read "/etc/insserv.conf": 2: No such file or directory
     * No permission to apply cgroup settings
    Error: Unable to read "/etc/insserv.conf": 2: No such file or directory
     * No permission to apply cgroup settings
    Error: Unable to read "/etc/insserv.conf": 2: No such file or directory
     * No permission to apply cgroup settings
    Error: Unable to read "/etc/insserv.conf": 2: No such file or directory
     * No permission to apply cgroup settings
- task: 7
  command: '[C] [[ -e "/etc/init.d/$1" ] || exit for link in /etc/r…] t-web default'
  probe: true
  stdout: |
    openrc
- task: 7
  command: '[C] /etc/init.d/t-web status'
  probe: true
  stdout: |2
     * status: started
  stderr: |
    Error: Unable to read "/etc/insserv.conf": 2: No such file or directory
- task: 8
  command: '[C] [[ -e "/etc/init.d/$1" ] || exit for link in /etc/r…] t-crashed default'
  probe: true
  stdout: |
    openrc
- task: 8
  command: '[C] /etc/init.d/t-crashed status'
  probe: true
  status: 32
  stderr: |
    Error: Unable to read "/etc/insserv.conf": 2: No such file or directory
     * status: crashed
- task: 8
  command: /etc/init.d/t-crashed zap
  stdout: |2
     * Manually resetting t-crashed to stopped state
- task: 8
  after: 1
  command: /etc/init.d/t-crashed start
  stdout: |2
     * Starting t-crashed ... [ ok ]
  stderr: |
    Error: Unable to read "/etc/insserv.conf": 2: No such file or directory
     * No permission to apply cgroup settings
- task: 9
  command: '[C] /etc/init.d/t-crashed status'
  probe: true
  stdout: |2
     * status: started
  stderr: |
    Error: Unable to read "/etc/insserv.conf": 2: No such file or directory
- task: 10
  command: '[C] [[ -e "/etc/init.d/$1" ] || exit for link in /etc/r…] t-idle default'
  probe: true
  stdout: |
    openrc
- task: 10
  command: '[C] /etc/init.d/t-idle status'
  probe: true
  status: 16
  stderr: |
    Error: Unable to read "/etc/insserv.conf": 2: No such file or directory
     * status: inactive
- task: 10
  command: /etc/init.d/t-idle stop
  stdout: |2
     * Stopping t-idle ... [ ok ]
  stderr: |
    Error: Unable to read "/etc/insserv.conf": 2: No such file or directory
     * No permission to apply cgroup settings
- task: 11
  command: '[C] /etc/init.d/t-idle status'
  probe: true
  status: 3
  stdout: |2
     * status: stopped
  stderr: |
    Error: Unable to read "/etc/insserv.conf": 2: No such file or directory
