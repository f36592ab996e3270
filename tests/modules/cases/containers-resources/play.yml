- hosts: all
  gather_facts: false
  tasks:
    - name: A new network
      community.docker.docker_network:
        name: new
        internal: true
        attachable: true
        labels: {a: b}
        driver_options: {com.docker.network.bridge.enable_icc: false, com.docker.network.driver.mtu: 1400}
        ipam_config: [{subnet: 10.78.0.0/24, gateway: 10.78.0.2, iprange: 10.78.0.128/25, aux_addresses: {x: 10.78.0.3}}]
        connected: [one]
      register: new
    - name: A network with members that are not named
      community.docker.docker_network: {name: kept}
      register: kept
    - name: Other members
      community.docker.docker_network: {name: kept, connected: [two]}
      register: members
    - name: A network that differs
      community.docker.docker_network: {name: changing, labels: {a: "2"}}
      register: changing
    - name: A network in use goes
      community.docker.docker_network: {name: leaving, state: absent}
      register: leaving
    - name: A bad subnet
      community.docker.docker_network: {name: bad, ipam_config: [{subnet: 10.0.0.1}]}
      ignore_errors: true
    - name: A new volume
      community.docker.docker_volume: {name: new, labels: {a: b}, driver_options: {type: tmpfs, device: tmpfs}}
      register: volume
    - name: A volume that differs stays
      community.docker.docker_volume: {name: kept, labels: {a: "2"}}
      register: stays
    - name: A volume that differs is made again
      community.docker.docker_volume: {name: changing, labels: {a: "2"}, recreate: options-changed}
      register: again
    - name: A volume goes
      community.docker.docker_volume: {name: leaving, state: absent}
      register: goes
    - name: Prune
      community.docker.docker_prune:
        containers: true
        containers_filters: {label: prune=me}
        images: true
        images_filters: {dangling: false, label: [prune=me]}
        networks: true
        networks_filters: {label: prune=me}
        volumes: true
        volumes_filters: {all: true, label: prune=me}
        builder_cache: true
      register: pruned
    - name: Results
      copy:
        dest: "{{ out }}/results"
        content: |
          {% for result in [new, kept, members, changing, leaving] %}
          {{ result.changed }} {{ result.network.Labels | default(result.network) | default('none') }}
          {% endfor %}
          {% for result in [volume, stays, again, goes] %}
          {{ result.changed }} {{ result.volume.Labels | default(result.volume) | default('none') }}
          {% endfor %}
          {% if pruned is not skipped %}
          {{ pruned.keys() | sort }}
          {{ pruned.containers | length }} {{ pruned.images | map('list') | flatten }} {{ pruned.networks }} {{ pruned.volumes }}
          {{ pruned.images_space_reclaimed > 0 }} {{ pruned.builder_cache_caches_deleted }} {{ pruned.builder_cache_space_reclaimed }}
          {% endif %}
      delegate_to: localhost
      check_mode: false
