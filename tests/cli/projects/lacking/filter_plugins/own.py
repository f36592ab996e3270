# Stands for a filter plugin that defines 'shout'.
