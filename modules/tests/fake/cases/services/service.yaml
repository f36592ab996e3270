lab:
  copy: [tests/modules/cases/services-systemd/setup.sh]
  setup: sh -e /lab/setup.sh
tasks:
  - service: {name: t-new, state: started, enabled: true}
  - again
  - service: {name: t-script, state: started, enabled: true, use: sysvinit}
  - again
  - service: {name: t-missing, state: started}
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
    After=basic.target sysinit.target system.slice systemd-journald.socket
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
    MainPID=172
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
    ExecMainStartTimestamp=Sun 2027-01-03 02:18:31 UTC
    ExecMainStartTimestampMonotonic=2701380182
    ExecMainExitTimestampMonotonic=0
    ExecMainPID=172
    ExecMainCode=0
    ExecMainStatus=0
    ExecStart={ path=/bin/sleep ; argv[]=/bin/sleep 999 ; ignore_errors=no ; start_time=[Sun 2027-01-03 02:18:31 UTC] ; stop_time=[n/a] ; pid=172 ; code=(null) ; status=0/0 }
    ExecStartEx={ path=/bin/sleep ; argv[]=/bin/sleep 999 ; flags= ; start_time=[Sun 2027-01-03 02:18:31 UTC] ; stop_time=[n/a] ; pid=172 ; code=(null) ; status=0/0 }
    ExecReload={ path=/bin/touch ; argv[]=/bin/touch /run/reloaded-t-new ; ignore_errors=no ; start_time=[n/a] ; stop_time=[n/a] ; pid=0 ; code=(null) ; status=0/0 }
    ExecReloadEx={ path=/bin/touch ; argv[]=/bin/touch /run/reloaded-t-new ; flags= ; start_time=[n/a] ; stop_time=[n/a] ; pid=0 ; code=(null) ; status=0/0 }
    Slice=system.slice
    ControlGroup=/system.slice/t-new.service
    ControlGroupId=63599
    MemoryCurrent=188416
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
    StateChangeTimestamp=Sun 2027-01-03 02:18:31 UTC
    StateChangeTimestampMonotonic=2701400360
    InactiveExitTimestamp=Sun 2027-01-03 02:18:31 UTC
    InactiveExitTimestampMonotonic=2701400360
    ActiveEnterTimestamp=Sun 2027-01-03 02:18:31 UTC
    ActiveEnterTimestampMonotonic=2701400360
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
    ConditionTimestamp=Sun 2027-01-03 02:18:31 UTC
    ConditionTimestampMonotonic=2701333283
    AssertTimestamp=Sun 2027-01-03 02:18:31 UTC
    AssertTimestampMonotonic=2701333289
    Transient=no
    Perpetual=no
    StartLimitIntervalUSec=10s
    StartLimitBurst=5
    StartLimitAction=none
    FailureAction=none
    SuccessAction=none
    InvocationID=23ed5ae059ec40a18f5c7d879e69f407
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
  stderr: |
    Failed to enable unit, unit /run/systemd/generator.late/t-script.service is transient or generated.
- task: 3
  after: 1
  command: /etc/init.d/t-script start
- task: 4
  command: '[C] [[ -e "/etc/init.d/$1" ] || exit for link in /etc/r…] t-script default'
  probe: true
  stdout: |
    enabled
    enabled
    enabled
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
