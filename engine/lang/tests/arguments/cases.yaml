# Given to `set_fact`, which takes every `key=value`.
words: !unsafe
  - a=1 b=two c= d=a=b e==
  - a="x y" b='x "y"' c="" d="a"b"c" e=x"y z"w
  - a=" padded " b=\ x=1
  - a="x\ny\t\"z\"" b='it\'s' c=\x41\u00e9\U0001F600 d=\101\d\x4 e=a\\b f="a\\\\b"
  - a=1\=2 b="c:\\dir\\ x"
  - a=1 a=2 b=3
  - "  a=1   b=2  \n\n  c=3\n"
  - "a=1 \\\n  b=\"x\n  y\n\nz\""
  - "a=1\tb=2 c=é☃"
  - |-
    a={{ 'x  y=1' }} b="{{ "p q" }}" c={% if true %}1{% endif %} d=1{# x y #}2
  - a=}} b={x} c=%}
# Given to `shell`, which takes only its own.
commands: !unsafe
  - "  a   b chdir=/  c \n d\n\n  chdir=/ e\nchdir=/\nf \\\n  g \\ h\n"
  - "echo a\\=b \\t =x\\t \"a \\\n b\" x\\ty=1 c\\=d\\t"
  - "a\tchdir=/ b\n\tc"
  - "\n\n a {{ 'x' ~\n  'y' }} z"
  - echo "a chdir=/ b" 'creates=/' --chdir=/ x.chdir=/ A=1
  - chdir="/" creates='/no such file' stdin="a b" strip_empty_ends=no echo
  - "if true; then\n  echo \"a\n\n   b\"\nfi\n\n"
  - "a \\\n\\\n  b\\\n c"
  - echo it\'s "it's" '"' \"
  - "a\r\nb \r\n"
