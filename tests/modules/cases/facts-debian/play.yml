- hosts: all
  vars:
    steady: >-
      apparmor br_a br_a_x distribution distribution_major_version distribution_release domain
      effective_user_id fips fqdn hostname is_chroot ansible_local lsb lvm os_family pkg_mgr
      selinux service_mgr system user_dir user_id user_shell userspace_bits virtualization_role
      virtualization_type
  tasks:
    - name: Filter
      setup: {gather_subset: min, filter: [host*, ansible_os_family]}
      register: filtered
    - name: Write down the facts that are the same on every machine
      copy:
        dest: "{{ out }}/facts"
        content: |
          {% for name in steady.split() %}
          {{ name }} {{ (ansible_facts[name] | dict2items | rejectattr('key', 'in', ['id', 'speed']) | items2dict if name == 'br_a' else ansible_facts[name]) | to_json(sort_keys=true) }}
          {% endfor %}
          {{ ansible_interfaces | sort }} {{ ansible_default_ipv4.address == ansible_host }}
          {{ ansible_default_ipv4 | sort }}
          {{ ansible_date_time | sort }}
          {{ ansible_mounts[0] | sort }}
          {{ filtered.ansible_facts | select('match', 'ansible_') | sort }}
      delegate_to: localhost
      check_mode: false
