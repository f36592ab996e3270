#!/bin/sh
echo old > conf
