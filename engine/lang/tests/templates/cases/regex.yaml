# Python's regular expressions, through the filters and tests that take them.
lines: "ab\ncd\n"
mixed: "aé_1 ٣-b\tC\x1c<x>[y]{2}&&~"
templates: !unsafe |
  {{ [lines | regex_replace('$', '!'), lines | regex_replace('$', '!', multiline=true), lines | regex_replace('\Z', '!')] }}
  {{ [lines | regex_replace('^', '>'), lines | regex_replace('(?m)^', '>'), lines | regex_replace('(?m:^c)|^a', '>')] }}
  {{ [lines | regex_replace('(.*)', '<\1>'), lines | regex_replace('^(.*)$', '<\1>'), 'a' | regex_replace('^(.*)$', '<\1>')] }}
  {{ [lines | regex_findall('(?s).+'), lines | regex_findall('d$'), lines | regex_findall('\s*$'), lines | regex_findall('[^b]+')] }}
  {{ ['axb' | regex_replace('x*', '-'), 'ab' | regex_replace('|a', '-'), 'éé' | regex_replace('', '-'), 'aa' | regex_findall('a??')] }}
  {{ ['a b' | regex_replace('\b', '|'), 'abc' | regex_replace('\B', '|'), 'a b' | regex_findall('\b|\w+')] }}
  {{ [mixed | regex_findall('\w+'), mixed | regex_findall('(?a)\w+'), mixed | regex_findall('\d'), mixed | regex_findall('\s')] }}
  {{ [mixed | regex_findall('[\W\d]+'), mixed | regex_findall('[^\W_]+'), mixed | regex_findall('(?a)\b.'), mixed | regex_findall('\S+')] }}
  {{ [mixed | regex_findall('\<x\>'), mixed | regex_findall('[[]y]'), mixed | regex_findall('[]y]+'), mixed | regex_findall('[^]a-z]+')] }}
  {{ [mixed | regex_findall('[a&&~]+'), mixed | regex_findall('[[:alpha:]]'), mixed | regex_findall('[b-]+'), mixed | regex_findall('[\w-]+')] }}
  {{ [mixed | regex_findall('{a}|\{2}'), 'a{,}a{' | regex_findall('a{$'), 'aaa' | regex_findall('a{,2}'), 'a{}' | regex_findall('a{}')] }}
  {{ ['aaa' | regex_findall('a{2}'), 'aaa' | regex_findall('a{2,}?'), 'aaa' | regex_findall('a*+a'), 'aaa' | regex_findall('(?>a+)')] }}
  {{ [mixed | regex_findall('\141\xe9|\u0663|[\11]|\0'), mixed | regex_findall('É', ignorecase=true), mixed | regex_findall('(?i:c)|B')] }}
  {{ ['ab #' | regex_findall('(?x) a b [ ] \# # note'), 'ab' | regex_findall('a(?#note)b'), 'aB' | regex_findall('(?i)A(?-i:B)')] }}
  {{ ['aa1' | regex_findall('(a)\1[1]'), 'abab' | regex_findall('(?P<n>ab)(?P=n)'), '<a> b' | regex_findall('(<)?\w(?(1)>|$)')] }}
  {{ ['ab cb' | regex_findall('(?<!a)b'), 'ab ac' | regex_findall('a(?!b).'), 'ab' | regex_findall('(a)|(b)'), 'b' | regex_findall('(a)?b')] }}
  {{ ['ab' | regex_findall('(?:)'), 'ab' | regex_findall('()a'), 'ab' | regex_findall('(?:a|)+'), 'ab' | regex_findall('(?=a)?.'), 'ab' | regex_findall('(?:^|a)*b')] }}
  {{ ['ab' | regex_findall('(a){0}b'), 'ab' | regex_findall('(?:$)?b'), 'ab' | regex_findall('(?:)*a'), 'ab' | regex_findall('(^)?a'), 'ab' | regex_findall('(?:\b)+a')] }}
  {{ ['a.example.com' | regex_search('^(?:[\w-]{1,63}\.){1,8}\w{2,63}$'), 'a/b' | regex_search('a\/b'), 'a b' | regex_search('a\ b')] }}
  {{ ['ab' | regex_replace('(?P<n>a)(x)?', '\g<n>\g<1>0\2\g<0>'), 'a' | regex_replace('a', '$1\n\t\\\.\-\101\0')] }}
  {{ ['aaa' | regex_replace('a', 'b', count=2), 'aaa' | regex_replace('a', 'b', count=-1), 'aA' | regex_replace('a', 'b', true)] }}
  {{ ['aa' | regex_replace('a', mandatory_count=2), none | regex_replace('o', 'x'), [1] | regex_replace('1', 'x'), 'a' | regex_replace] }}
  {{ 'aa' | regex_replace('a', 'b', mandatory_count=1) }}
  {{ 'b' | regex_replace('a', '\1') }}
  {{ 'a' | regex_replace('(a)', '\10') }}
  {{ 'a' | regex_replace('a', '\d') }}
  {{ 'a' | regex_replace('a', '\x41') }}
  {{ 'a' | regex_replace('a', 5) }}
  {{ 'a' | regex_search('*a') }}
  {{ 'a' | regex_search('a**') }}
  {{ 'a' | regex_search('^*') }}
  {{ 'a' | regex_search('(a') }}
  {{ 'a' | regex_search('a)') }}
  {{ 'a' | regex_search('[a') }}
  {{ 'a' | regex_search('[z-a]') }}
  {{ 'a' | regex_search('[\w-a]') }}
  {{ 'a' | regex_search('\p{L}') }}
  {{ 'a' | regex_search('(?<n>a)') }}
  {{ 'a' | regex_search('(?P<n>a)(?P<n>b)') }}
  {{ 'a' | regex_search('a{2,1}') }}
  {{ 'a' | regex_search('\1') }}
  {{ ['ab' | regex_search('(a)(x)?', '\1', '\2', '\0'), 'ab' | regex_search('x', '\1'), 5 | regex_search('5'), 'a' | regex_search('x*')] }}
  {{ 'ab' | regex_search('(a)', '1') }}
  {{ 'ab' | regex_search('(a)', '\2') }}
  {{ [lines | regex_findall('^.', true), lines | regex_findall('A', false, true)] }}
  {{ [mixed | regex_escape, 'a.b*c#d/e:f@g!' | regex_escape, 'a.[]^$*\+' | regex_escape('posix_basic')] }}
  {{ 'a' | regex_escape('posix_extended') }}
  {{ [5 is match('5'), 'ab' is match('b'), 'aB' is match('ab', true), lines is match('cd', multiline=true), lines is search('^cd', multiline=true)] }}
  {{ ['ab' is regex('a|ab', match_type='fullmatch'), 'ab' is regex('a', match_type='fullmatch'), 'ab' is regex('b'), 'a' is search('')] }}
  {{ '5' is match(5) }}
