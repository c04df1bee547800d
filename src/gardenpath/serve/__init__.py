"""`gardenpath serve`: a web page, and the protocol of CoreNLP's server. It needs the extra."""
