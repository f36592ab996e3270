- name: Restart web
  service: {name: web, sate: restarted}
