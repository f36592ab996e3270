nginx:
  pkg.installed: [name: nginx-light]
  service.running: [enable: true, reload: true, require: [pkg: nginx], watch: [file: page]]
page: {file.managed: [name: /var/www/html/index.html, contents: hello, user: www-data, require: [pkg: nginx]]}
gone: {pkg.purged: [pkgs: [tzdata, no-such-package]]}
ticker: {service.dead: [enable: false]}
unknown: {service.running: []}
unknown2: {service.dead: []}
idle: service.enabled
grains:
  file.managed:
    - name: /root/grains
    - contents: |
{%- for name in 'os os_family oscodename osrelease osmajorrelease osfinger osfullname kernel init host'.split() %}
        {{ name }} {{ [grains[name]] }}
{%- endfor %}
        {{ salt['pkg.version_cmp']('1.0', '1.0~rc1') }} {{ salt['network.ip_addrs']() | length }}
