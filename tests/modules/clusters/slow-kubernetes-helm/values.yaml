text: from a file
more: loses
