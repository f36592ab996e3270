- shell: echo "other {{ a }} {{ b | default('-') }} {{ v }}" >> {{ out }}/{{ inventory_hostname }}
  notify: extra
