<OUT>/rendered:
  file.managed:
    - contents:
      - "{{ grains.is_linux }} {{ grains.loud_kernel }}"
      - "{{ salt['greet.hello']('you', ending='?') }} {{ salt.greet.list() }}"
      - "{{ 'elsewhere.ping' in salt }}"
      - "{{ salt.greet.typed({10: 'office'})[80] }} {{ salt.greet.typed({}).pair[:1] }}"
<OUT>/note: {note.written: [text: reader]}
<OUT>/wrapped: note.wrapped
again: {note.written: [name: <OUT>/note, watch: [file: <OUT>/rendered]]}
broken: note.broken
called: {module.run: [greet.hello: [state]]}
