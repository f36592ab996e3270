outranked: folder
outranking: folder
