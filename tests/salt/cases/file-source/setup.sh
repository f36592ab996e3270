#!/bin/sh
echo seed > seed
