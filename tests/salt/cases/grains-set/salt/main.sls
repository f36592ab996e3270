nested: {grains.present: [name: 'a:b', value: 1]}
listed: {grains.list_present: [name: roles, value: [web, mail]]}
appended: {grains.append: [name: roles, value: db]}
unlisted: {grains.list_absent: [name: roles, value: none]}
kept: {grains.absent: [name: roles]}
there: {grains.exists: [name: 'a:b']}
cleared: {grains.absent: [name: x, destructive: True, force: True]}
seen:
  file.managed:
    - name: <OUT>/seen
    - contents: __slot__:salt:grains.get(roles)
