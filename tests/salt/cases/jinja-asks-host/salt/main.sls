out:
  file.managed:
    - name: <OUT>/out
    - contents: |
        {{ salt['cmd.run']('cat <OUT>/seed') }} {{ salt['cmd.shell']('echo a | tr a b') }} {{ salt['cmd.run']('echo a | tr a b') }}
        {{ salt['cmd.retcode']('false') }} {{ salt['cmd.run_all']('echo x').stdout }} {{ salt['cmd.run_stdout']('echo y') }}
        {{ salt['file.file_exists']('<OUT>/seed') }} {{ salt['file.directory_exists']('<OUT>/seed') }} {{ salt['file.search']('<OUT>/seed', 'hos') }}
        {{ salt.user.info('root').home }} {{ salt.user.info('no-such-user') }} {{ salt['cmd.has_exec']('sh') }}
