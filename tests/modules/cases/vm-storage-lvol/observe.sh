#!/bin/sh
lvs --noheadings --units m -o vg_name,lv_name,lv_attr,lv_size,pool_lv,origin,chunk_size
dumpe2fs -h /dev/vg/grown | grep '^Block count'
