- name: Restart web
  listen: web changed
  command: "true"
- name: Reload {{ server }}
  command: "true"
