lab: {}
tasks:
  - alternatives: {name: tool, link: /usr/local/bin/tool, path: /bin/true, priority: 10}
  - again
  - alternatives: {name: tool, path: /bin/false}
  - alternatives: {name: tool, path: /bin/missing}
  - alternatives: {name: tool, path: /bin/false, state: absent}
--- # Recorded from the lab host, and never edited.
files:
  /bin:
    kind: Link
    content: usr/bin
  /etc/group: |
    root:x:0:
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
  /usr/bin/false:
    mode: '755'
  /usr/bin/true:
    mode: '755'
commands:
- task: 1
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] update-alternatives --display tool'
  probe: true
  status: 2
  stderr: |
    update-alternatives: error: no alternatives for tool
- task: 1
  command: '[PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] update-alternatives --install /usr/local/bin/tool tool /bin/true 10'
  stdout: |
    update-alternatives: using /bin/true to provide /usr/local/bin/tool (tool) in auto mode
- task: 1
  after: 1
  command: '[PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] update-alternatives --set tool /bin/true'
- task: 2
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] update-alternatives --display tool'
  probe: true
  stdout: |
    tool - manual mode
      link best version is /bin/true
      link currently points to /bin/true
      link tool is /usr/local/bin/tool
    /bin/true - priority 10
- task: 3
  command: '[PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] update-alternatives --install /usr/local/bin/tool tool /bin/false 50'
- task: 3
  after: 1
  command: '[PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] update-alternatives --set tool /bin/false'
  stdout: |
    update-alternatives: using /bin/false to provide /usr/local/bin/tool (tool) in manual mode
- task: 4
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] update-alternatives --display tool'
  probe: true
  stdout: |
    tool - manual mode
      link best version is /bin/false
      link currently points to /bin/false
      link tool is /usr/local/bin/tool
    /bin/false - priority 50
    /bin/true - priority 10
- task: 5
  command: '[PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] update-alternatives --remove tool /bin/false'
  stdout: |
    update-alternatives: removing manually selected alternative - switching tool to auto mode
    update-alternatives: using /bin/true to provide /usr/local/bin/tool (tool) in auto mode
