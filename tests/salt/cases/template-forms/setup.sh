#!/bin/sh
cd "$(dirname "$0")/salt" || exit
printf '\357\273\277a={{ 1 }}\n' >mark
printf '\357\273\277b\n' >marked-part
printf '{%% include "marked-part" %%}\n' >included-mark
printf 'a\r\nb\r\n' >line-ends
printf '#jinja2: {"trim_blocks": true, "lstrip_blocks": true, "other": 1}\n  {%% if 1 %%}\na\n  {%% endif %%}\n' >header
printf '#jinja2:{"variable_start_string": "[[", "variable_end_string": "]]"}\n[[ 1 ]] {{ 2 }}' >delimiters
printf '#jinja2: trim_blocks: True\n{%% if 1 %%}\na\n{%% endif %%}\n' >no-json
