#!/bin/sh
pvs --noheadings --units m -o pv_name,pv_size,pe_start,vg_name,vg_extent_size,vg_tags,lv_count
ls /dev/mapper
