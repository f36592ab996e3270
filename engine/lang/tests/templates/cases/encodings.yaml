# Base64, hashes, secrets and seeded random numbers.
long_password: "a password that is longer than sixteen bytes, and than sixty-four bytes too: é"
wrapped: "aGVs\nbG8=\n"
templates: !unsafe |
  {{ [5 | b64encode, none | b64encode, '' | b64encode, '??>>' | b64encode(urlsafe=true), 'é' | b64encode('latin1'), '€' | b64encode('cp1252')] }}
  {{ ['é😀' | b64encode(encoding='utf-16'), 'é' | b64encode(encoding='UTF-16LE'), 'é' | b64encode(encoding='utf_16_be')] }}
  {{ 'é' | b64encode('ascii') }}
  {{ 'a' | b64encode('nope') }}
  {{ [wrapped | b64decode, 'a G-k=x' | b64decode, 'aGl=' | b64decode, '' | b64decode, 'Pz8-Pg==' | b64decode(urlsafe=true), 'aA===' | b64decode] }}
  {{ ['//7pAA==' | b64decode('utf-16'), '6QA=' | b64decode('utf-16-le'), '6Q==' | b64decode('latin-1')] }}
  {{ ['/w==' | b64decode | b64encode, '/w==' | b64decode | hash('md5')] }}
  {{ 'aGk' | b64decode }}
  {{ 'aA=' | b64decode }}
  {{ 'a' | b64decode }}
  {{ [[1, 'a'] | hash, none | hash('md5'), 5 | checksum, {'a': true} | md5, 'é' | sha1] }}
  {% for name in ['sha224', 'SHA256', 'sha384', 'sha512', 'sha512_256', 'sha3_256', 'sha3_512', 'blake2b', 'blake2s'] %}{{ 'a' | hash(name) }} {% endfor %}
  {{ 'a' | hash('nope') }}
  {{ [5 | to_uuid, 'é' | to_uuid, 'a' | to_uuid(namespace='11111111-2222-3333-4444-555555555555'), 'a' | community.general.crc32] }}
  {{ 'a' | to_uuid('x') }}
  {% for salt in ['abc', 'salt', 'abcdef', 'abcdefg', 'abcdefghijkl', 'abcdefghijklmno/'] %}{{ 'x' | password_hash('sha512', salt, rounds=1000) }} {% endfor %}
  {{ [long_password | password_hash('sha256', 'saltsalt', rounds=5000), long_password | password_hash('sha512_crypt', 'saltsalt', rounds=10)] }}
  {{ [long_password | password_hash('md5', 'saltsalt'), '' | password_hash('md5', 'salt'), 5 | password_hash('md5', 'salt')] }}
  {{ [long_password | password_hash('bcrypt', '1234567890123456789012', rounds=4), 'x' | password_hash('blowfish', '123456789012345678901.', rounds=5, ident='2y')] }}
  {{ ['x' | password_hash(rounds=1000) | length, 'x' | password_hash(salt_size=4, rounds=1000) | length, 'x' | password_hash('md5') == 'x' | password_hash('md5')] }}
  {{ 'x' | password_hash('sha512', 'ab') }}
  {{ 'x' | password_hash('sha512', 'sa_lt') }}
  {{ 'x' | password_hash('sha512', 1234) }}
  {{ 'x' | password_hash('md5', 'saltsaltsalt') }}
  {{ 'x' | password_hash('bcrypt', 'abc') }}
  {{ 'x' | password_hash('bcrypt', rounds=2) }}
  {{ 'x' | password_hash('des_crypt') }}
  {{ ['x' | vault('s', salt='abc'), 'sixteen bytes...' | vault('s', 'abc', 'default')] }}
  {{ ['é' | vault('s') | unvault('s'), 'plain' | unvault('s')] }}
  {{ 'x' | vault('s') | unvault('t') }}
  {{ 5 | vault('s') }}
  {% for seed in ['', 'é', long_password * 40, 0, -7, 2 ** 40, true, 3.0] %}{{ 1000 | random(seed=seed) }} {% endfor %}
  {% for end in [1, 2, 64, 2 ** 32, 2 ** 33 + 1, 2 ** 70] %}{{ end | random(seed='a') }} {% endfor %}
  {{ [10 | random(1, seed='a'), 101 | random(0, 10, 'a'), -10 | random(start=5, step=-2, seed='a'), 'abc' | random(seed='b')] }}
  {{ [range(700) | shuffle(seed='a') | join(',') | md5, 'abc' | shuffle(seed=1), 5 | shuffle, [] | shuffle, [1, 2] | shuffle | sort] }}
  {{ [1 | random, [7] | random, '52:54:00' | community.general.random_mac(seed='a'), 'AB' | random_mac(seed=1)] }}
  {{ 0 | random }}
  {{ [] | random }}
  {{ 1.5 | random }}
  {{ [1] | random(start=1) }}
  {{ 'xyz' | random_mac }}
