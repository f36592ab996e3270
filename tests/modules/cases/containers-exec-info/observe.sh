#!/bin/sh
docker exec one cat /marks
