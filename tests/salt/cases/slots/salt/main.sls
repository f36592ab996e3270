named:
  file.managed:
    - name: __slot__:salt:test.echo(<OUT>) ~ "/named"
    - contents: __slot__:salt:test.arg(1, b=word).kwargs.b ~ s and more
late:
  file.managed:
    - name: <OUT>/late
    - contents:
      - __slot__:salt:cmd.run("ls <OUT>/named")
      - __slot__:salt:test.arg(c, text="a, b").kwargs.text
    - onlyif:
      - fun: file.file_exists
        args: ['__slot__:salt:test.echo(<OUT>/named)']
in-a-mapping:
  file.managed:
    - name: <OUT>/context
    - source: salt://text
    - template: jinja
    - context:
        near: __slot__:salt:grains.get(id)
        far: {away: '__slot__:salt:grains.get(id)'}
