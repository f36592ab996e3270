# Conditions and bare expressions.
yes_flag: true
no_flag: false
word: hello
words: [a]
n: 1
nothing:
lines: "a\nb"
test: n == 1
wrapped: "{{ n == 1 }}"
inert: !unsafe n == 1
name_of: word
truth: "true"
empty: ""
half: {good: 1, bad: "{{ absent }}"}
result: {changed: true, failed: false}
tests: [n == 1, n == 2]
conditions: !unsafe
  - true
  - false
  - null
  - ""
  - " "
  - "true"
  - "False"
  - "yes"
  - yes_flag
  - not no_flag
  - " n == 1\n"
  - "n == 1 and\n  word == 'hello'"
  - word
  - words
  - n
  - nothing
  - truth
  - empty
  - absent
  - omit
  - half.bad
  - absent is defined and absent
  - word is defined and word
  - yes_flag and n
  - no_flag and n
  - absent is string
  - absent is not string
  - absent == 1
  - test
  - wrapped
  - "{{ yes_flag }}"
  - "{{ n == 2 }}"
  - " {{ yes_flag }} "
  - "{{ yes_flag }}\n"
  - "{{ test }}"
  - "{{ tests[1] }}"
  - "{{ tests | first }}"
  - "{{ tests | join(' or ') }}"
  - "{{ test | trim }}"
  - "{{ inert }}"
  - "{{ truth }}"
  - "{{ 'n == 1' }}"
  - "{{ 'n == ' ~ 1 }}"
  - "{{ word }}"
  - "{{ empty }}"
  - "{{ nothing }}"
  - "{{ n }}"
  - "{{ absent }}"
  - "{{ n }} == 1"
  - "{{ n }} == {{ n }}"
  - "{{ yes_flag }} and {{ no_flag }}"
  - "n == {{ n }}"
  - "{{ name_of }} is defined"
  - "'{{ word }}' == 'hello'"
  - "word == '{{ word }}'"
  - "'a{{ n }}' in 'a1'"
  - "'{{ n }}' == 1"
  - "'{{ absent }}' == 'a'"
  - "'{{' in word"
  - "word == '{% raw %}hello{% endraw %}'"
  - "['{{ word }}'] == ['hello']"
  - "words | select('eq', '{{ words[0] }}') | length == 1"
  - "{% if n %}true{% endif %}"
  - "{% if n %}{{ true }}{% endif %}"
  - lines.split('\n') | length == 2
  - "{{ lines.split('\\n') | length == 2 }}"
  - result | changed
  - result is mapping
  - n = 1
  - n == 1 }} {{ n
  - "n == 1 # why"
  - n == 1, 2
  - 1 if false
expressions: !unsafe
  - word
  - words[0]
  - n + 1
  - half.good
  - half
  - absent
  - nothing
  - test
  - inert
  - "'a\\nb'"
  - "'{{ word }}'"
  - "{{ name_of }}"
  - "{{ test }}"
  - "{{ n }}"
  - "{{ words }}"
  - "{{ inert }}"
  - "half.{{ 'good' }}"
  - "half['{{ \"good\" }}']"
  - 1 +
differences: !unsafe
  # The author's own text, and a plain path to a variable, count however they were made.
  - "{{ test | trim }}"
  - "{% if n %}true{% endif %}"
  - "half.{{ 'good' }}"
  - "half['{{ \"good\" }}']"
