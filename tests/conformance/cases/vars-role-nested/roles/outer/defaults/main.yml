default: outer
