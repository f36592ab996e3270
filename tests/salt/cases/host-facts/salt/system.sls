/srv/systems:
  file.append:
    - text: "{% for name, value in grains | dictsort if name.startswith(('os', 'lsb')) and name != 'osarch' %}{{ name }}={{ value }} {% endfor %}"
