out: {file.managed: [name: <OUT>/out, source: salt://t, template: jinja]}
places: {file.managed: [name: <OUT>/places, contents: "{% from 'a/b/place.jinja' import place %}{% from 'a/b/place.jinja' import place as shared with context %}{{ place }} {{ shared }}"]}
