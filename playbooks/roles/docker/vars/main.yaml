docker_missing: >-
  {{ ([] if 'engine' in docker_found.stdout_lines else docker_engine_packages)
     + ([] if 'compose' in docker_found.stdout_lines else docker_compose_packages) }}

# A dry run has not really installed it.
docker_is_pending: "{{ ansible_check_mode and docker_missing | length > 0 }}"
