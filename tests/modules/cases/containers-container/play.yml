- hosts: all
  gather_facts: false
  tasks:
    - name: A usual container
      community.docker.docker_container:
        name: usual
        image: app:1
        state: healthy
        restart_policy: unless-stopped
        env: {BOTH: task, ODD: "it's $(x)\ny"}
        env_file: /etc/app.env
        labels: {a: b}
        ports: ["8080:80", "127.0.0.1:8081:80", "9000-9001:90-91/udp", "81", "127.0.0.1::82", "9100-9110:83"]
        exposed_ports: [70, 71/udp]
        volumes: ["/srv/a b:/a", "named:/named:ro", /anonymous, "~/home:/home:ro,z"]
        mounts:
          - {source: mounted, target: /mounted, no_copy: true, labels: {x: y}}
          - {type: bind, source: /etc, target: /host, read_only: true, propagation: rprivate}
          - {type: tmpfs, target: /scratch, tmpfs_size: 1M, tmpfs_mode: "1770"}
        networks:
          - {name: front, ipv4_address: 10.77.0.9, aliases: [www]}
          - {name: back}
        healthcheck: {test: wget -qO- localhost, interval: 1m30s, timeout: 500ms, retries: 2, start_period: 1m, start_interval: 100ms}
        log_driver: json-file
        log_options: {max-size: 1m, max-file: "2"}
        comparisons: {"*": strict}
      register: usual
    - name: Every other option
      community.docker.docker_container:
        name: other
        image: localhost:5000/web:1
        state: present
        command: sh -c 'sleep 1000'
        entrypoint: [env, "A=b c"]
        auto_remove: false
        capabilities: [NET_ADMIN]
        cap_drop: [MKNOD]
        cgroup_parent: lab
        cgroupns_mode: host
        cpu_shares: 512
        cpus: 0.5
        cpuset_cpus: "0"
        detach: true
        devices: [/dev/null, "/dev/zero:/dev/z", "/dev/full:/dev/f:r"]
        device_cgroup_rules: ["c 1:3 mr"]
        device_requests: [{driver: none, count: -1, capabilities: [[gpu]], options: {a: b}}]
        dns_opts: [ndots:2]
        dns_search_domains: [example.test]
        dns_servers: [127.0.0.1]
        domainname: example.test
        etc_hosts: {one: 127.0.0.9}
        groups: [7]
        healthcheck: {interval: 5s}
        hostname: other
        init: true
        interactive: true
        ipc_mode: private
        links: ["base:b"]
        memory: 64M
        memory_reservation: 32M
        memory_swap: unlimited
        oom_score_adj: 5
        pid_mode: container:base
        pids_limit: 50
        platform: linux
        privileged: false
        publish_all_ports: true
        ports: ["8090:80", "[::1]:8091:81"]
        default_host_ip: ""
        read_only: true
        restart_policy: on-failure
        restart_retries: 3
        runtime: runc
        security_opts: [no-new-privileges]
        shm_size: 1M
        stop_signal: SIGINT
        stop_timeout: 1
        sysctls: {net.ipv4.ip_forward: 1}
        tmpfs: [/t, "/u:size=1m"]
        tty: true
        ulimits: ["nofile:100:200", "nproc:50"]
        user: "1:2"
        userns_mode: host
        volume_driver: local
        volumes_from: [base]
        working_dir: /www
      register: other
    - name: Old defaults
      community.docker.docker_container:
        name: old
        image: app:1
        state: stopped
        container_default_behavior: compatibility
        command_handling: compatibility
        command: [sleep 1, 2]
        entrypoint: ["env A=b"]
        healthcheck: {test: [CMD, "true"], test_cli_compatible: true}
        networks_cli_compatible: false
        networks: [{name: front, links: ["base:b"]}]
        ports: ["8092:80"]
      register: old
    - name: In another's network
      community.docker.docker_container: {name: guest, image: "app:1", state: present, network_mode: "container:base", labels: {}}
    - name: Jobs
      community.docker.docker_container:
        name: job
        image: app:1
        network_mode: none
        command: [sh, -c, "echo out; exit {{ item }}"]
        detach: false
        cleanup: true
      loop: [0, 3]
      register: jobs
      ignore_errors: true
    - name: Look
      community.docker.docker_container_info: {name: "{{ item }}"}
      loop: [base, bas]
      register: looks
    - name: Bad arguments
      community.docker.docker_container:
        name: bad
        image: "{{ item.image | default('app:1') }}"
        pull: never
        env: "{{ item.env | default(omit) }}"
        ports: "{{ item.ports | default(omit) }}"
        comparisons: "{{ item.comparisons | default(omit) }}"
      loop:
        - env: {A: 1}
        - ports: ["localhost:80:80"]
        - comparisons: {memory: allow_more_present}
        - image: missing
      ignore_errors: true
    - name: Results
      copy:
        dest: "{{ out }}/results"
        content: |
          {% for result in [usual, other, old] + jobs.results + looks.results %}
          {{ result.changed }} {{ result.container.State.Status | default(result.container) | default('none') }} {{ result.exists | default('') }}
            {{ result.status | default('') }} {{ result.container.Output | default('') | to_json }} {{ result.msg | default('') | to_json }}
          {% endfor %}
          {{ usual.container.State.Health.Status | default('') }}
      delegate_to: localhost
      check_mode: false
